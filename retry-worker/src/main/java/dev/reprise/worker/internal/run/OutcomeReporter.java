package dev.reprise.worker.internal.run;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Outcome.Kind;
import dev.reprise.wire.internal.Terms;
import dev.reprise.worker.internal.invoke.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words one queue's outcomes, and finishes each delivery once Kafka has its last one. */
@SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
final class OutcomeReporter {
  private final WorkerContext context;
  private final QueueMeters meters;

  OutcomeReporter(WorkerContext context, QueueMeters meters) {
    this.context = context;
    this.meters = meters;
  }

  /** Reports an attempt. With {@code retryAt}, the job has more outcomes to come. */
  void ran(Task task, Result result, long startedAt, long endedAt, @Nullable Long retryAt) {
    Dispatch job = task.job();
    Kind kind = result.failure() == null ? Kind.SUCCEEDED : Kind.FAILED;
    var outcome =
        new Outcome(
            job.ticket(),
            kind,
            context.name,
            startedAt,
            endedAt,
            retryAt == null ? result.failure() : judged(requireNonNull(result.failure())),
            result.bytes(),
            attemptOf(job),
            task.kept() == null ? null : job.dueAt(),
            retryAt,
            0);
    context.outcomes.send(
        outcome, job.terms(), retryAt == null ? task.delivery()::finish : () -> {});
  }

  /** Answers for a job that will not start here, unless it now belongs to another worker. */
  void decline(Task task, Kind kind, @Nullable Failure failure) {
    if (task.kept() != null || task.delivery().start(context.pulses.now())) {
      meters.declined(kind).increment();
      notRun(task, kind, failure);
    }
  }

  /** Reports a started delivery for which no attempt counts. */
  void notRun(Task task, Kind kind, @Nullable Failure failure) {
    Dispatch job = task.job();
    Terms terms = job.terms();
    int suspicion = 0;
    if (terms != null) {
      // The job will get a new ticket, so a copy that comes late must not run under this one.
      context.tickets.claim(job, System.nanoTime());
      suspicion =
          kind == Kind.RETURNED ? Math.max(terms.suspicion(), task.priority().suspicion()) : 0;
    }
    var outcome =
        new Outcome(
            job.ticket(),
            kind,
            context.name,
            null,
            null,
            failure,
            null,
            attemptOf(job),
            null,
            null,
            suspicion);
    context.outcomes.send(outcome, terms, task.delivery()::finish);
  }

  /** The further names, which are most of an outcome's bytes, serve only the error rules. */
  private static Failure judged(Failure failure) {
    return new Failure(
        failure.name(),
        List.of(),
        failure.message(),
        failure.stackTrace(),
        failure.verdict(),
        failure.delay(),
        failure.minDelay());
  }

  private static int attemptOf(Dispatch job) {
    return job.terms() == null ? 0 : job.attempt();
  }
}
