package dev.reprise.api.console;

import dev.reprise.api.access.Caller;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Paging;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
final class AuditPage {
  private final Audit audit;

  AuditPage(Audit audit) {
    this.audit = audit;
  }

  @GetMapping("/console/audit")
  String show(
      Caller caller,
      @RequestParam @Nullable String queue,
      @RequestParam @Nullable String cursor,
      Model model,
      HttpServletResponse response) {
    EveryPage.accepts(
        model,
        response,
        () -> model.addAttribute("page", audit.list(caller, queue, new Paging(null, cursor))));
    model.addAttribute("queue", queue);
    return "audit";
  }
}
