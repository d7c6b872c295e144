package dev.reprise.store.accept;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Decision;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.policy.internal.Moment;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What becomes of a job as it arrives. */
final class FirstDecision {
  private FirstDecision() {}

  static Decision of(NewJob job, Instant now) {
    if (job.death() != null) {
      return new Decision.Die(job.death().reason());
    }
    JobRequest request = job.request();
    RetryPolicy policy = requireNonNull(job.policy()).policy();
    Moment notBefore = request.notBefore();
    Decision decision =
        policy.decide(
            request.attemptsMade(),
            request.failure(),
            // The wait is in whole milliseconds, and must not fall short.
            notBefore == null ? null : notBefore.from(now).plusNanos(999_999),
            now,
            policy.deadlineFrom(now).orElse(null),
            ThreadLocalRandom.current());
    return decision instanceof Decision.Die && standsForLargerRecord(request.failure())
        ? new Decision.Die(DeathReason.TOO_LARGE)
        : decision;
  }

  /** How a producer says that it has left out a record's bytes, because they did not fit. */
  private static boolean standsForLargerRecord(@Nullable Failure failure) {
    return failure != null
        && failure.verdict() == Failure.Verdict.PERMANENT
        && failure.name().equals(DeathReason.TOO_LARGE.label());
  }

  static Progress progress(long serial, NewJob job, Decision decision, Instant now) {
    Duration wait = decision instanceof Decision.Retry retry ? retry.delay() : Duration.ZERO;
    StoredPolicy policy = job.policy();
    return new Progress(
        serial,
        job.lane().id(),
        0,
        policy == null ? 0 : job.request().attemptsMade(),
        0,
        Progress.dueAfter(now, exactWait(job.request().notBefore(), wait, now)),
        Tier.after(wait.toMillis()),
        policy == null
            ? null
            : policy.policy().deadlineFrom(now).map(Instant::toEpochMilli).orElse(null),
        job.request().payload().size(),
        false,
        null);
  }

  /**
   * A policy's wait is rounded up, and so is a due time. One that was asked for is so only once.
   */
  private static Duration exactWait(@Nullable Moment notBefore, Duration wait, Instant now) {
    return notBefore == null || wait.isZero()
        ? wait
        : Collections.min(List.of(wait, Duration.between(now, notBefore.from(now))));
  }

  static Ending ending(NewJob job, Progress progress, Decision decision) {
    if (decision instanceof Decision.Die die) {
      Failure error = job.death() == null ? job.request().failure() : job.death().error();
      return Ending.dead(progress, progress.attempts(), die.reason(), error);
    }
    return Ending.finished(progress, progress.attempts(), Ending.State.IGNORED);
  }
}
