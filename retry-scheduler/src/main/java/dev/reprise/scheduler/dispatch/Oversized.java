package dev.reprise.scheduler.dispatch;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.metrics.Tally;
import dev.reprise.scheduler.runtime.Chores;
import dev.reprise.store.Database;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.stereotype.Component;

/** Ends the jobs that Kafka refuses for their size, dead and whole. */
@Component
final class Oversized {
  private record Refusal(Flight flight, Exception error) {}

  private final Database database;
  private final Transitions transitions;
  private final Flights flights;
  private final Tally tally;
  private final Queue<Refusal> refusals = new ConcurrentLinkedQueue<>();

  Oversized(
      Database database, Transitions transitions, Flights flights, Tally tally, Chores chores) {
    this.database = database;
    this.transitions = transitions;
    this.flights = flights;
    this.tally = tally;
    chores.every("Ending oversized jobs", Duration.ofSeconds(1), Chores.SELDOM, this::endAll);
  }

  void add(Flight flight, Exception error) {
    refusals.add(new Refusal(flight, error));
  }

  private void endAll() {
    for (Refusal next = refusals.peek(); next != null; next = refusals.peek()) {
      tally.ended(end(next));
      flights.remove(next.flight());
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
