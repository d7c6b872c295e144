package dev.reprise.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.dlq.Among;
import dev.reprise.api.dlq.BulkRequest;
import dev.reprise.api.dlq.Discards;
import dev.reprise.api.dlq.DlqReads;
import dev.reprise.api.dlq.Exports;
import dev.reprise.api.dlq.RepeatedCalls;
import dev.reprise.api.dlq.ReplayControls;
import dev.reprise.api.dlq.ReplayPreview;
import dev.reprise.api.dlq.ReplayRequest;
import dev.reprise.api.dlq.ReplayStarts;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.HeaderJson;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Versions;
import dev.reprise.api.job.Filter;
import dev.reprise.api.limit.Export;
import dev.reprise.api.policy.Policies;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.policy.InvalidFieldException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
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
  private final DlqReads dead;
  private final ReplayStarts starts;
  private final Discards discards;
  private final Exports exports;
  private final Policies policies;
  private final ReplayControls replays;
  private final ScanPage scans;

  DlqPages(
      DlqReads dead,
      ReplayStarts starts,
      Discards discards,
      Exports exports,
      Policies policies,
      ReplayControls replays,
      ScanPage scans) {
    this.scans = scans;
    this.replays = replays;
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
      @RequestParam @Nullable String selection,
      @RequestParam @Nullable String cursor,
      Model model,
      HttpServletRequest request,
      HttpServletResponse response) {
    if (selection == null && filter.hasContent()) {
      return scans.step(caller, Among.DEAD, filter, request, response, model);
    }
    EveryPage.accepts(
        model,
        response,
        () -> {
          model.addAttribute(
              "groups",
              dead.groups(
                  caller,
                  selection == null ? filter : Filter.NONE,
                  selection,
                  new Paging(null, cursor)));
          model.addAttribute(
              "searched", Fields.optional(selection, text -> scans.progress(caller, text)));
        });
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
  String dryRun(
      Caller caller,
      Filter filter,
      @RequestParam @Nullable String selection,
      Model model,
      HttpServletRequest request,
      HttpServletResponse response) {
    if (selection == null && filter.hasContent()) {
      return scans.step(caller, Among.DEAD, filter, request, response, model);
    }
    // After a scan, the address still has its filter.
    return dryRun(caller, selection == null ? filter : Filter.NONE, selection, model);
  }

  private String dryRun(Caller caller, Filter filter, @Nullable String selection, Model model) {
    return dryRun(
        caller,
        new ReplayRequest(filter, selection, null, true, null, null, null, null, null, null),
        model);
  }

  /**
   * With {@code check} or an untried edit of fields, makes the dry run again with the form's edit.
   */
  @PostMapping("/replay")
  String replay(
      Caller caller,
      Filter filter,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model,
      RedirectAttributes next) {
    var form = new SentForm(request);
    String selection = selection(caller, form);
    Here.showAgain(
        "/console/dlq/replay?selection=" + URLEncoder.encode(selection, UTF_8), request, model);
    try {
      ReplayRequest replay = replayRequest(filter, selection, form);
      if (form.ticked("check") || FieldsForm.isUntried(form)) {
        return dryRun(caller, replay, model);
      }
      return "redirect:/console/replays/"
          + starts.start(caller, replay, "replay " + Versions.digest(selection)).id();
    } catch (InvalidFieldException e) {
      EveryPage.refuse(model, response, HttpStatus.BAD_REQUEST, e.field(), e.getMessage());
      return dryRun(caller, filter, selection, model);
    } catch (RepeatedCalls.KeyInUseException _) {
      next.addFlashAttribute(
          "warning", "That dry run has already started a replay, with other settings.");
      return "redirect:/console/replays";
    }
  }

  @PostMapping("/discard")
  String discard(
      Caller caller,
      Filter filter,
      HttpServletRequest request,
      @ModelAttribute(binding = false) Show show,
      RedirectAttributes next) {
    String selection = selection(caller, new SentForm(request));
    long discarded =
        discards
            .discard(
                caller,
                new BulkRequest(filter, selection, false, null),
                "discard " + Versions.digest(selection))
            .matched();
    next.addFlashAttribute("notice", "Discarded " + show.jobs(discarded) + ".");
    return "redirect:/console/dlq";
  }

  @Export
  @GetMapping("/dead-jobs.jsonl")
  void export(
      Caller caller,
      Filter filter,
      @RequestParam @Nullable String selection,
      HttpServletResponse response)
      throws IOException {
    exports.export(caller, filter, selection, response);
  }

  private String dryRun(Caller caller, ReplayRequest request, Model model) {
    ReplayPreview preview = starts.preview(caller, request);
    List<String> queues = preview.types().stream().map(ReplayPreview.TypeCount::queue).toList();
    model.addAttribute("preview", preview);
    model.addAttribute("fields", JsonMapper.shared().convertValue(preview.filter(), Map.class));
    model.addAttribute("group", dead.group(caller, preview.selection()).orElse(null));
    model.addAttribute("samples", dead.latest(caller, preview.selection(), 3));
    model.addAttribute(
        "others",
        replays.list(caller, new Paging(null, null)).items().stream()
            .filter(replay ->
                replay.endedAt() == null && !Collections.disjoint(replay.queues(), queues))
            .toList());
    model.addAttribute(
        "policies", policies.list(caller, new Paging(Paging.MAX_LIMIT, null)).items());
    return "dry-run";
  }

  private static String selection(Caller caller, SentForm form) {
    caller.requireSomewhere(Role.OPERATOR);
    return Fields.required("selection", form.text("selection"));
  }

  private static ReplayRequest replayRequest(Filter filter, String selection, SentForm form) {
    String name = form.text("headerName");
    String value = form.text("headerValue");
    if (name == null && value != null) {
      throw new InvalidFieldException("headerName", "is required to set a header's value");
    }
    FieldsForm fields = FieldsForm.of(form);
    return new ReplayRequest(
        filter,
        selection,
        form.decimal("ratePerSecond"),
        false,
        form.ticked("autoPause"),
        Fields.optional(form.text("policy"), PolicyJson::named),
        Fields.optional(form.text("removeHeader"), List::of),
        name == null
            ? null
            : List.of(new HeaderJson(name, Bytes.ofText(requireNonNullElse(value, "")))),
        fields.set(),
        fields.remove());
  }
}
