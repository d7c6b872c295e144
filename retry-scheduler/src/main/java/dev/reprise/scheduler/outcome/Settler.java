package dev.reprise.scheduler.outcome;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.ClaimBatch;
import dev.reprise.scheduler.dispatch.Claimer;
import dev.reprise.scheduler.dispatch.Dispatcher;
import dev.reprise.scheduler.dispatch.QueueWindow;
import dev.reprise.scheduler.dispatch.QueueWindows;
import dev.reprise.scheduler.dispatch.Ticket;
import dev.reprise.scheduler.dispatch.TypeWindow;
import dev.reprise.scheduler.metrics.JobCounters;
import dev.reprise.store.dispatch.Breakers;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.History;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.queue.Lane;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes what reports lead to, and tells the rest of the scheduler once that is committed. */
@Component
final class Settler {
  /** Schedulers must lock breakers in one order, and Postgres is quickest with ascending keys. */
  private static final Comparator<Report> ORDER =
      Comparator.comparingInt(Report::laneId).thenComparingLong(Report::serial);

  private final Transitions transitions;
  private final History history;
  private final Breakers breakers;
  private final FollowOns followOns;
  private final Claimer claimer;
  private final QueueWindows windows;
  private final Dispatcher dispatcher;
  private final JobCounters counters;

  Settler(
      Transitions transitions,
      History history,
      Breakers breakers,
      FollowOns followOns,
      Claimer claimer,
      QueueWindows windows,
      Dispatcher dispatcher,
      JobCounters counters) {
    this.transitions = transitions;
    this.history = history;
    this.breakers = breakers;
    this.followOns = followOns;
    this.claimer = claimer;
    this.windows = windows;
    this.dispatcher = dispatcher;
    this.counters = counters;
  }

  Settlement write(List<Report> reports, ClaimBatch claims) {
    var updates = new BreakerUpdates(breakers, windows, claims.now());
    var settlement = new Settlement(claims, updates);
    reports.sort(ORDER);
    reports.forEach(report -> settlement.add(report, windowOf(report.lane())));
    transitions.keep(settlement.kept.stream().map(LiveJob::progress).toList());
    transitions.advance(settlement.advanced);
    transitions.end(settlement.endings);
    history.append(settlement.attempts, claims.now());
    settlement.followers.addAll(followOns.start(settlement.leading, claims));
    claimer.claimNextInLine(settlement.leftLines, claims);
    updates.save();
    return settlement;
  }

  /** Ends the job whose present turn this is, and writes as little as it can about it. */
  void endDead(Ticket ticket, Failure error) {
    List<Ending> endings =
        dispatcher.write(_ -> {
          List<Ending> ended = new ArrayList<>();
          for (Progress job : transitions.lock(List.of(ticket.serial()))) {
            if (Ticket.of(job).equals(ticket)) {
              ended.add(
                  job.cancelled()
                      ? Ending.finished(job, job.attempts(), Ending.State.CANCELLED)
                      : Ending.dead(job, job.attempts(), DeathReason.INVALID, error));
            }
          }
          transitions.end(ended);
          return ended;
        });
    counters.ended(endings);
  }

  void committed(Settlement settlement) {
    settlement.runs.forEach(run -> counters.attempted(run.lane(), run.dueAt(), run.outcome()));
    counters.ended(settlement.endings);
    settlement.followers.forEach(counters::accepted);
    if (settlement.handled.stream()
        .map(this::windowOf)
        .anyMatch(type -> type != null && type.hasBacklog())) {
      dispatcher.callClaimer();
    }
  }

  private @Nullable TypeWindow windowOf(Lane lane) {
    QueueWindow queue = windows.of(lane.queue());
    return queue == null ? null : queue.type(lane.id());
  }
}
