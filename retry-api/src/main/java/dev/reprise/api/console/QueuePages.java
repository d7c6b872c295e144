package dev.reprise.api.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.api.policy.Policies;
import dev.reprise.api.queue.QueuePatch;
import dev.reprise.api.queue.QueueView;
import dev.reprise.api.queue.Queues;
import dev.reprise.store.control.Activity;
import dev.reprise.store.control.Counts;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** The overview of all queues, and each queue's own page with its controls. */
@Controller
final class QueuePages {
  private static final Paging ALL = new Paging(Paging.MAX_LIMIT, null);

  /** The form of a queue's limits. A box that is not ticked is not sent. */
  record Limits(
      @Nullable Double ratePerSecond,
      @Nullable Integer maxInFlight,
      @Nullable Boolean enabled,
      @Nullable Double failureRatio,
      @Nullable Integer minAttempts,
      @Nullable Double probesPerSecond,
      @Nullable Integer rampSeconds) {}

  private final Queues queues;
  private final Policies policies;

  QueuePages(Queues queues, Policies policies) {
    this.queues = queues;
    this.policies = policies;
  }

  @GetMapping({"/", "/console/"})
  String home() {
    return "redirect:/console";
  }

  @SuppressWarnings("DoNotCallSuggester") // Only Spring calls it.
  @GetMapping("/console/**")
  void elsewhere() {
    throw Problems.notFound("There is no page at this address");
  }

  @GetMapping("/console")
  String overview(
      Caller caller,
      @RequestParam @Nullable String range,
      @RequestParam @Nullable String cursor,
      @ModelAttribute(binding = false) Show show,
      Model model) {
    Page<QueueView> page = queues.list(caller, new Paging(Paging.MAX_LIMIT, cursor));
    Period period = Period.of(range, show.now());
    var activity = activity(caller, page.map(QueueView::name).items(), period);
    period.plot(
        IntStream.range(0, Period.STEPS)
            .mapToObj(step ->
                activity.values().stream()
                    .map(series -> series.get(step))
                    .reduce(Activity.NONE, Activity::plus))
            .toList(),
        model);
    model.addAttribute("page", page);
    model.addAttribute("unused", page.items().stream().allMatch(queue -> queue.types().isEmpty()));
    model.addAttribute(
        "counts", page.items().stream().map(QueueView::counts).reduce(Counts.NONE, Counts::plus));
    model.addAttribute(
        "lateness", page.items().stream().mapToLong(QueueView::latenessMs).max().orElse(0));
    model.addAttribute(
        "sparklines",
        activity.entrySet().stream()
            .collect(toMap(Map.Entry::getKey, each -> Period.sparkline(each.getValue()))));
    return "overview";
  }

  @GetMapping("/console/queues/{queue}")
  String queue(
      Caller caller,
      @PathVariable String queue,
      @RequestParam @Nullable String range,
      @ModelAttribute(binding = false) Show show,
      Model model) {
    QueueView view = queues.get(caller, queue);
    Period period = Period.of(range, show.now());
    period.plot(
        requireNonNull(activity(caller, List.of(view.name()), period).get(view.name())), model);
    model.addAttribute("q", view);
    model.addAttribute("policies", policies.list(caller, ALL).items());
    return "queue";
  }

  @PostMapping("/console/queues/{queue}/pause")
  String pause(
      Caller caller,
      @PathVariable String queue,
      @RequestParam boolean paused,
      RedirectAttributes next) {
    var patch = new QueuePatch();
    patch.setPaused(paused);
    return change(
        caller, queue, patch, paused ? "Paused. No new attempts will start." : "Resumed.", next);
  }

  @PostMapping("/console/queues/{queue}/limits")
  String limit(Caller caller, @PathVariable String queue, Limits form, RedirectAttributes next) {
    var patch = new QueuePatch();
    patch.setRatePerSecond(form.ratePerSecond());
    patch.setMaxInFlight(form.maxInFlight());
    patch.setBreaker(
        new QueuePatch.BreakerPatch(
            form.enabled() != null,
            form.failureRatio(),
            form.minAttempts(),
            form.probesPerSecond(),
            form.rampSeconds()));
    return change(caller, queue, patch, "The limits are saved.", next);
  }

  @PostMapping("/console/queues/{queue}/policy")
  String choosePolicy(
      Caller caller,
      @PathVariable String queue,
      @RequestParam @Nullable String policy,
      RedirectAttributes next) {
    var patch = new QueuePatch();
    patch.setPolicy(policy);
    return change(caller, queue, patch, "Saved. It applies to jobs that arrive from now on.", next);
  }

  private String change(
      Caller caller, String queue, QueuePatch patch, String notice, RedirectAttributes next) {
    queues.change(caller, queue, patch);
    next.addFlashAttribute("notice", notice);
    return "redirect:/console/queues/{queue}";
  }

  private Map<String, List<Activity>> activity(Caller caller, List<String> names, Period period) {
    return queues.activity(caller, names, period.from(), period.step(), Period.STEPS);
  }
}
