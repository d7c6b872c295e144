package dev.reprise.api.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.api.policy.Policies;
import dev.reprise.api.queue.QueuePatch;
import dev.reprise.api.queue.QueueView;
import dev.reprise.api.queue.Queues;
import dev.reprise.store.control.Activity;
import dev.reprise.store.control.Counts;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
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

  private static final String BACK = "redirect:/console/queues/{queue}";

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
    Map<String, LatestAttempts> latest = latest(caller, page.items(), show);
    model.addAttribute("latestOf", latest);
    model.addAttribute(
        "latest", latest.values().stream().reduce(LatestAttempts.NONE, LatestAttempts::plus));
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
    model.addAttribute("latest", latest(caller, List.of(view), show).get(view.name()));
    model.addAttribute("errors", queues.retryErrors(caller, queue));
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
    queues.change(caller, queue, patch, null);
    next.addFlashAttribute("notice", paused ? "You paused the queue." : "You resumed the queue.");
    return BACK;
  }

  /** Sends on only the fields that the user changed, so that a colleague's changes stay. */
  @PostMapping({"/console/queues/{queue}/limits", "/console/queues/{queue}/policy"})
  String save(
      Caller caller,
      @PathVariable String queue,
      @ModelAttribute(binding = false) Show show,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model,
      RedirectAttributes next) {
    String name = caller.require(Role.OPERATOR, queue);
    var form = new SentForm(request);
    if (!EveryPage.accepts(
        model, response, () -> queues.change(caller, name, changes(form), null))) {
      Here.showAgain("/console/queues/" + name, request, model);
      return queue(caller, name, null, show, model);
    }
    next.addFlashAttribute(
        "notice",
        form.changed("policy")
            ? "Saved. It applies to jobs that arrive from now on."
            : "Your changes are saved.");
    return BACK;
  }

  private static QueuePatch changes(SentForm form) {
    var patch = new QueuePatch();
    if (form.changed("policy")) {
      patch.setPolicy(form.text("policy"));
    }
    if (form.changed("ratePerSecond")) {
      patch.setRatePerSecond(form.decimal("ratePerSecond"));
    }
    if (form.changed("maxInFlight")) {
      patch.setMaxInFlight(form.whole("maxInFlight"));
    }
    var breaker =
        new QueuePatch.BreakerPatch(
            form.ifChanged("enabled", form::ticked),
            form.ifChanged("failureRatio", form::decimal),
            form.ifChanged("minAttempts", form::whole),
            form.ifChanged("probesPerSecond", form::decimal),
            form.ifChanged("rampSeconds", form::whole));
    if (!breaker.equals(new QueuePatch.BreakerPatch(null, null, null, null, null))) {
      patch.setBreaker(breaker);
    }
    return patch;
  }

  private Map<String, LatestAttempts> latest(Caller caller, List<QueueView> views, Show show) {
    var minutes =
        activity(caller, views.stream().map(QueueView::name).toList(), Period.of(null, show.now()));
    return views.stream()
        .collect(
            toMap(
                QueueView::name,
                view -> LatestAttempts.of(view, requireNonNull(minutes.get(view.name())))));
  }

  private Map<String, List<Activity>> activity(Caller caller, List<String> names, Period period) {
    return queues.activity(caller, names, period.from(), period.step(), Period.STEPS);
  }
}
