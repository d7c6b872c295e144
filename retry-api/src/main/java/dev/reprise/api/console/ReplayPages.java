package dev.reprise.api.console;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.dlq.ReplayControls;
import dev.reprise.api.dlq.ReplayPace;
import dev.reprise.api.dlq.ReplayView;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.job.Wording;
import dev.reprise.api.queue.QueueView;
import dev.reprise.api.queue.Queues;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Bulk replays and their progress. */
@Controller
@RequestMapping("/console/replays")
final class ReplayPages {
  private static final String BACK = "redirect:/console/replays/{id}";

  private final ReplayControls replays;
  private final Queues queues;

  ReplayPages(ReplayControls replays, Queues queues) {
    this.queues = queues;
    this.replays = replays;
  }

  @GetMapping
  String list(Caller caller, @RequestParam @Nullable String cursor, Model model) {
    Page<ReplayView> page = replays.list(caller, new Paging(null, cursor));
    model.addAttribute("page", page);
    model.addAttribute("holds", holds(caller, page.items()));
    return "replays";
  }

  @GetMapping("/{id}")
  String progress(Caller caller, @PathVariable long id, Model model) {
    ReplayView replay = replays.get(caller, id);
    model.addAttribute("r", replay);
    model.addAttribute("hold", holds(caller, List.of(replay)).get(id));
    model.addAttribute(
        "steers",
        replay.endedAt() == null
            && replay.queues().stream().allMatch(queue -> caller.may(Role.OPERATOR, queue)));
    return "replay";
  }

  @PostMapping("/{id}/pause")
  String pause(Caller caller, @PathVariable long id, RedirectAttributes next) {
    EveryPage.press(next, null, () -> replays.pause(caller, id, null));
    return BACK;
  }

  @PostMapping("/{id}/resume")
  String resume(Caller caller, @PathVariable long id, RedirectAttributes next) {
    EveryPage.press(next, null, () -> replays.resume(caller, id, ReplayPace.UNCHANGED, null));
    return BACK;
  }

  @PostMapping("/{id}/pace")
  String pace(
      Caller caller,
      @PathVariable long id,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    var form = new SentForm(request);
    if (EveryPage.accepts(
        model,
        response,
        () ->
            replays.pace(
                caller,
                id,
                new ReplayPace(
                    form.ifChanged("ratePerSecond", form::decimal),
                    form.ifChanged("autoPause", form::ticked))))) {
      return BACK;
    }
    Here.showAgain("/console/replays/" + id, request, model);
    return progress(caller, id, model);
  }

  @PostMapping("/{id}/cancel")
  String cancel(Caller caller, @PathVariable long id, RedirectAttributes next) {
    EveryPage.press(next, null, () -> replays.cancel(caller, id, null));
    return BACK;
  }

  /** For each running replay that a queue holds up, why. */
  private Map<Long, String> holds(Caller caller, List<ReplayView> listed) {
    Map<Long, String> holds = new HashMap<>();
    for (ReplayView replay : listed) {
      if (replay.waitingFor() != null) {
        holds.put(replay.id(), "It needs a schema, and " + replay.waitingFor() + ".");
      } else if (replay.state().equals("running")) {
        replay.queues().stream()
            .filter(queue -> caller.may(Role.VIEWER, queue))
            .map(queue -> hold(queues.get(caller, queue)))
            .flatMap(Optional::stream)
            .findFirst()
            .ifPresent(why -> holds.put(replay.id(), why));
      }
    }
    return holds;
  }

  private static Optional<String> hold(QueueView queue) {
    String hold = queue.paused() ? "paused" : queue.workers() == 0 ? "no-worker" : queue.held();
    return Optional.ofNullable(hold)
        .filter(why -> !why.equals("limited"))
        .map(why -> "In " + queue.name() + ", " + Wording.hold(why) + ".");
  }
}
