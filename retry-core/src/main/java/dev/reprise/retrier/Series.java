package dev.reprise.retrier;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Decision;
import dev.reprise.policy.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The failed attempts of one call, and what follows each. Used by one thread at a time. */
final class Series {
  private static final int MAX_KEPT = 1000;
  private static final Failure REJECTED = Failure.named(Failure.UNNAMED, "the result was rejected");

  private final RetrierBuilder options;
  private final @Nullable Instant deadline;
  private final @Nullable Duration threshold;
  private final Deque<FailedAttempt> attempts = new ArrayDeque<>(4);

  /** A wait longer than {@code threshold}, if there is one, is left to a {@link HandOff}. */
  Series(RetrierBuilder options, @Nullable Instant deadline, @Nullable Duration threshold) {
    this.options = options;
    this.deadline = deadline;
    this.threshold = threshold;
  }

  /**
   * Records a failed attempt, and gives the wait before the next, or null if it is ignored.
   *
   * @throws Exception what the call ends with, if there is no next attempt in this process
   */
  @Nullable Duration failed(int number, @Nullable Exception error, @Nullable Object result)
      throws Exception {
    if (error instanceof InterruptedException) {
      throw error;
    }
    var attempt = new FailedAttempt(number, error, result, failure(error), options.clock.instant());
    if (attempts.size() == MAX_KEPT) {
      attempts.pollFirst();
    }
    attempts.add(attempt);
    options.after.accept(attempt);

    Decision decision =
        options.policy.decide(
            number, attempt.failure(), attempt.endedAt(), deadline, ThreadLocalRandom.current());
    return switch (decision) {
      case Decision.Die(DeathReason reason) -> throw giveUp(reason);
      case Decision.Ignore _ -> null;
      case Decision.Retry(Duration delay) -> {
        if (threshold != null && delay.compareTo(threshold) > 0) {
          throw new HandOff.Due(attempt, delay, deadline);
        }
        options.beforeSleep.accept(attempt, delay);
        yield delay;
      }
    };
  }

  /** Sleeps on the calling thread, and returns only if the next attempt may start. */
  void sleep(Duration wait) throws Exception {
    try {
      options.sleeper.sleep(wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new RetryInterruptedException(attempts.getLast());
    }
    checkDeadline();
  }

  /** A wait may end late, after a pause of the JVM or in a busy executor. */
  void checkDeadline() throws Exception {
    if (deadline != null && options.clock.instant().isAfter(deadline)) {
      throw giveUp(DeathReason.DEADLINE);
    }
  }

  private Failure failure(@Nullable Exception error) {
    if (error == null) {
      return REJECTED;
    }
    Failure failure = Failure.of(error, null);
    if (error instanceof AttemptTimeoutException) {
      failure = failure.withName("timeout");
    }
    return options.retryIf.test(error) ? failure : failure.withVerdict(Failure.Verdict.PERMANENT);
  }

  private Exception giveUp(DeathReason reason) {
    FailedAttempt last = attempts.getLast();
    Exception error = last.error();
    return error != null && (reason == DeathReason.NOT_RETRYABLE || !options.wrapExhaustion)
        ? error
        : new RetriesExhaustedException(reason, last, List.copyOf(attempts));
  }
}
