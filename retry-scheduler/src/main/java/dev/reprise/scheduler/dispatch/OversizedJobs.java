package dev.reprise.scheduler.dispatch;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.metrics.JobCounters;
import dev.reprise.store.Database;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.stereotype.Component;

/** Ends the jobs that Kafka refuses for their size, dead and whole. */
@Component
public final class OversizedJobs {
  private record Refusal(InFlightJob flight, Exception error) {}

  private final Database database;
  private final Transitions transitions;
  private final InFlightJobs inFlight;
  private final JobCounters counters;
  private final Queue<Refusal> refusals = new ConcurrentLinkedQueue<>();

  OversizedJobs(
      Database database, Transitions transitions, InFlightJobs inFlight, JobCounters counters) {
    this.database = database;
    this.transitions = transitions;
    this.inFlight = inFlight;
    this.counters = counters;
  }

  void add(InFlightJob flight, Exception error) {
    refusals.add(new Refusal(flight, error));
  }

  public void endAll() {
    for (Refusal next = refusals.peek(); next != null; next = refusals.peek()) {
      counters.ended(end(next));
      inFlight.remove(next.flight());
      refusals.remove();
    }
  }

  private List<Ending> end(Refusal refusal) {
    Progress sent = refusal.flight().job().progress();
    Failure error =
        Failure.named(
            DeathReason.TOO_LARGE.label(),
            "The job does not fit its tier topic; raise max.message.bytes there and replay it. "
                + refusal.error().getMessage());
    return database.write(now -> {
      List<Ending> endings =
          transitions.lock(List.of(sent.serial())).stream()
              .filter(job -> job.turn() == sent.turn())
              .map(job ->
                  job.cancelled()
                      ? Ending.finished(job, job.attempts(), Ending.State.CANCELLED)
                      : Ending.dead(job, job.attempts(), DeathReason.TOO_LARGE, error))
              .toList();
      transitions.end(endings);
      return endings;
    });
  }
}
