package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.dlq.JobReplays;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.job.AttemptView;
import dev.reprise.api.job.Filter;
import dev.reprise.api.job.JobActions;
import dev.reprise.api.job.JobDetail;
import dev.reprise.api.job.JobReads;
import dev.reprise.store.search.JobFilter;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Job search, and each job's page. Its id is a parameter, since browsers rewrite some paths. */
@Controller
@RequestMapping("/console")
final class JobPages {
  static final String JOB = "/queues/{queue}/job";
  static final String BACK = "redirect:/console" + JOB;
  private static final int ATTEMPTS_SHOWN = 25;

  /** How long a search goes on through short pages before it shows what it has. */
  private static final Duration PATIENCE = Duration.ofMillis(120);

  private final JobReads jobs;
  private final JobActions actions;
  private final JobReplays replays;

  JobPages(JobReads jobs, JobActions actions, JobReplays replays) {
    this.replays = replays;
    this.jobs = jobs;
    this.actions = actions;
  }

  @GetMapping("/jobs")
  String search(
      Caller caller,
      Filter filter,
      @RequestParam @Nullable String cursor,
      Model model,
      HttpServletResponse response) {
    model.addAttribute("states", JobFilter.STATES);
    EveryPage.accepts(
        model,
        response,
        () ->
            model.addAttribute("page", fill(cursor, paging -> jobs.list(caller, filter, paging))));
    return "jobs";
  }

  @GetMapping(JOB)
  String job(
      Caller caller,
      @PathVariable String queue,
      @RequestParam String id,
      @RequestParam @Nullable String form,
      @RequestParam @Nullable Integer upTo,
      Model model) {
    JobDetail detail = jobs.get(caller, queue, id);
    int last =
        Fields.inRange(
            "upTo", requireNonNullElse(upTo, detail.job().attempts()), 0, Integer.MAX_VALUE);
    int after = Math.max(0, last - ATTEMPTS_SHOWN);
    List<AttemptView> attempts =
        new ArrayList<>(
            jobs.attempts(caller, queue, id, new Paging(ATTEMPTS_SHOWN, Paging.cursorOf(after)))
                .items());
    attempts.removeIf(attempt -> upTo != null && attempt.number() > upTo);
    Collections.reverse(attempts);
    model.addAttribute("job", detail.job());
    model.addAttribute("detail", detail);
    model.addAttribute(
        "value",
        Fields.optional(detail.value(), value -> ValueView.of(value, detail.decoded(), form)));
    boolean earlier = after > 0 && attempts.size() == ATTEMPTS_SHOWN;
    model.addAttribute(
        "timeline", TimelineEntry.merge(attempts, jobs.actions(caller, queue, id), !earlier));
    model.addAttribute("earlier", earlier ? after : null);
    if (detail.job().editedAt() != null && !detail.job().redacted()) {
      JobReplays.OriginalJob original = replays.original(caller, queue, id);
      model.addAttribute("original", original);
      model.addAttribute(
          "originalValue",
          Fields.optional(
              original.value(), value -> ValueView.of(value, original.decoded(), form)));
    }
    return "job";
  }

  @GetMapping(JOB + "/value")
  ResponseEntity<byte[]> download(
      Caller caller, @PathVariable String queue, @RequestParam String id) {
    caller.require(Role.OPERATOR, queue);
    byte[] value = Bytes.decode("value", jobs.get(caller, queue, id).value());
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=value.bin")
        .body(requireNonNullElse(value, new byte[0]));
  }

  @PostMapping(JOB + "/cancel")
  String cancel(
      Caller caller, @PathVariable String queue, @RequestParam String id, RedirectAttributes next) {
    EveryPage.press(next, "Cancelled.", () -> actions.cancel(caller, queue, id, null));
    next.addAttribute("id", id);
    return BACK;
  }

  @PostMapping(JOB + "/run-now")
  String runNow(
      Caller caller,
      @PathVariable String queue,
      @RequestParam String id,
      @RequestParam @Nullable String version,
      RedirectAttributes next) {
    EveryPage.press(next, "Its wait was ended.", () -> actions.runNow(caller, queue, id, version));
    next.addAttribute("id", id);
    return BACK;
  }

  static String backTo(JobDetail job, RedirectAttributes next) {
    next.addAttribute("queue", job.job().queue()).addAttribute("id", job.job().id());
    return BACK;
  }

  /** Joins short pages, which a filter with no index can give. */
  static <T> Page<T> fill(@Nullable String cursor, Function<Paging, Page<T>> list) {
    return Page.fill(new Paging(null, cursor), PATIENCE, list);
  }
}
