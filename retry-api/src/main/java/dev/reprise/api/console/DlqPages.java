package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.dlq.BulkRequest;
import dev.reprise.api.dlq.Discards;
import dev.reprise.api.dlq.DlqReads;
import dev.reprise.api.dlq.Exports;
import dev.reprise.api.dlq.ReplayRequest;
import dev.reprise.api.dlq.ReplayStarts;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.HeaderJson;
import dev.reprise.api.http.Paging;
import dev.reprise.api.job.Filter;
import dev.reprise.api.limit.Export;
import dev.reprise.api.policy.Policies;
import dev.reprise.api.policy.PolicyJson;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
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

/** Dead jobs by cause, and the dry run that leads to replaying or discarding them. */
@Controller
@RequestMapping("/console/dlq")
final class DlqPages {
  /** The form that starts a replay. A box that is not ticked is not sent. */
  record ReplayForm(
      @Nullable Double ratePerSecond,
      @Nullable Boolean autoPause,
      @Nullable String policy,
      @Nullable String removeHeader,
      @Nullable String headerName,
      @Nullable String headerValue) {

    ReplayRequest toRequest(Filter filter) {
      return new ReplayRequest(
          filter,
          ratePerSecond,
          false,
          autoPause != null,
          Fields.optional(policy, PolicyJson::named),
          Fields.optional(removeHeader, List::of),
          headerName == null && headerValue == null
              ? null
              : List.of(
                  new HeaderJson(headerName, Bytes.ofText(requireNonNullElse(headerValue, "")))));
    }
  }

  private final DlqReads dead;
  private final ReplayStarts starts;
  private final Discards discards;
  private final Exports exports;
  private final Policies policies;

  DlqPages(
      DlqReads dead, ReplayStarts starts, Discards discards, Exports exports, Policies policies) {
    this.dead = dead;
    this.starts = starts;
    this.discards = discards;
    this.exports = exports;
    this.policies = policies;
  }

  @GetMapping
  String groups(
      Caller caller,
      Filter filter,
      @RequestParam @Nullable String cursor,
      Model model,
      HttpServletResponse response) {
    EveryPage.accepts(
        model,
        response,
        () -> model.addAttribute("groups", dead.groups(caller, filter, new Paging(null, cursor))));
    return "dlq";
  }

  @GetMapping("/jobs")
  String jobs(
      Caller caller,
      Filter filter,
      @RequestParam @Nullable String cursor,
      Model model,
      HttpServletResponse response) {
    EveryPage.accepts(
        model,
        response,
        () ->
            model.addAttribute(
                "page", JobPages.fill(cursor, paging -> dead.list(caller, filter, paging))));
    return "dlq";
  }

  @GetMapping("/replay")
  String dryRun(Caller caller, Filter filter, Model model) {
    model.addAttribute(
        "preview",
        starts.preview(caller, new ReplayRequest(filter, null, true, null, null, null, null)));
    model.addAttribute("selection", JsonMapper.shared().convertValue(filter, Map.class));
    model.addAttribute("samples", dead.list(caller, filter, new Paging(3, null)).items());
    model.addAttribute(
        "policies", policies.list(caller, new Paging(Paging.MAX_LIMIT, null)).items());
    return "dry-run";
  }

  @PostMapping("/replay")
  String replay(Caller caller, Filter filter, ReplayForm form) {
    return "redirect:/console/replays/" + starts.start(caller, form.toRequest(filter)).id();
  }

  @PostMapping("/discard")
  String discard(
      Caller caller,
      Filter filter,
      @RequestParam @Nullable Boolean all,
      @ModelAttribute(binding = false) Show show,
      RedirectAttributes next) {
    long discarded = discards.discard(caller, new BulkRequest(filter, false, all)).matched();
    next.addFlashAttribute("notice", "Discarded " + show.jobs(discarded) + ".");
    return "redirect:/console/dlq";
  }

  @Export
  @GetMapping("/dead-jobs.jsonl")
  void export(Caller caller, Filter filter, HttpServletResponse response) throws IOException {
    exports.export(caller, filter, response);
  }
}
