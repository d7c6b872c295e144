package dev.reprise.api.console;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.dlq.Among;
import dev.reprise.api.dlq.BulkRequest;
import dev.reprise.api.dlq.Erasures;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.Versions;
import dev.reprise.api.job.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;
import tools.jackson.databind.json.JsonMapper;

/** The dry run that leads to erasing jobs. */
@Controller
@RequestMapping("/console/jobs/erase")
final class ErasePage {
  private final Erasures erasures;
  private final ScanPage scans;

  ErasePage(Erasures erasures, ScanPage scans) {
    this.erasures = erasures;
    this.scans = scans;
  }

  @GetMapping
  String dryRun(
      Caller caller,
      Filter filter,
      @RequestParam @Nullable String selection,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    caller.requireSomewhere(Role.ADMIN);
    if (selection != null) {
      Erasures.Preview preview = erasures.preview(caller, selection);
      model.addAttribute("preview", preview);
      model.addAttribute("fields", JsonMapper.shared().convertValue(preview.filter(), Map.class));
    } else if (!filter.equals(Filter.NONE)) {
      return scans.step(caller, Among.ALL, filter, request, response, model);
    }
    return "erase";
  }

  @PostMapping
  String erase(
      Caller caller,
      HttpServletRequest request,
      @ModelAttribute(binding = false) Show show,
      RedirectAttributes next) {
    caller.requireSomewhere(Role.ADMIN);
    String selection = Fields.required("selection", new SentForm(request).text("selection"));
    long erased =
        erasures
            .erase(
                caller,
                new BulkRequest(null, selection, false, null),
                "erase " + Versions.digest(selection))
            .matched();
    next.addFlashAttribute("notice", "Erased " + show.jobs(erased) + ".");
    return "redirect:/console/jobs";
  }
}
