package dev.reprise.scheduler.outcome;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.Catch;
import dev.reprise.scheduler.dispatch.Dispatcher;
import dev.reprise.scheduler.dispatch.Ticket;
import dev.reprise.scheduler.dispatch.Window;
import dev.reprise.scheduler.dispatch.Windows;
import dev.reprise.scheduler.metrics.Tally;
import dev.reprise.store.dispatch.Breakers;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.History;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
  private final UnknownTypes unknownTypes;
  private final Windows windows;
  private final Dispatcher dispatcher;
  private final Tally tally;

  Settler(
      Transitions transitions,
      History history,
      Breakers breakers,
      FollowOns followOns,
      UnknownTypes unknownTypes,
      Windows windows,
      Dispatcher dispatcher,
      Tally tally) {
    this.transitions = transitions;
    this.history = history;
    this.breakers = breakers;
    this.followOns = followOns;
    this.unknownTypes = unknownTypes;
    this.windows = windows;
    this.dispatcher = dispatcher;
    this.tally = tally;
  }

  Settlement write(List<Report> reports, Catch claims) {
    var trips = new Trips(breakers, windows, claims.now());
    var settlement = new Settlement(claims, trips);
    reports.sort(ORDER);
    for (Report report : reports) {
      Window window = windows.of(report.lane().queue());
      if (window != null) {
        window.settled(Report.ran(report.outcome()));
      }
      settlement.add(report);
    }
    transitions.advance(settlement.advanced);
    transitions.end(settlement.endings);
    history.append(settlement.attempts, claims.now());
    settlement.followers.addAll(followOns.start(settlement.leading, claims));
    trips.save();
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
    tally.ended(endings);
  }

  void committed(Settlement settlement) {
    boolean backlog = false;
    for (Report report : settlement.reports) {
      Window window = windows.of(report.lane().queue());
      backlog |= report.job().job().ordered() || (window != null && window.hasBacklog());
      if (Report.ran(report.outcome())) {
        tally.attempted(report.lane(), report.job().progress().dueAt(), report.outcome());
      }
    }
    tally.ended(settlement.endings);
    settlement.followers.forEach(tally::accepted);
    if (backlog) {
      dispatcher.callClaimer();
    }
    unknownTypes.note(settlement.reports);
  }
}
