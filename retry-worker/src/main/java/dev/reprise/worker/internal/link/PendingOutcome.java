package dev.reprise.worker.internal.link;

import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Terms;
import dev.reprise.worker.internal.invoke.Result;
import org.jspecify.annotations.Nullable;

/**
 * An outcome that Kafka has yet to acknowledge.
 *
 * @param terms those of its dispatch; without them it needs a record of its own
 * @param acknowledged what to do once Kafka has it
 * @param maxPerRecord lowered when a record that held it was too large
 */
record PendingOutcome(
    Outcome outcome, @Nullable Terms terms, Runnable acknowledged, int maxPerRecord) {
  /** A retry that is further off is reported at once, since someone may be looking at the job. */
  private static final long SOON_MILLIS = 250;

  /** Whether the job's next outcome will follow so soon that this one may wait for it. */
  boolean mayWait() {
    Long retryAt = outcome.retryAt();
    Long endedAt = outcome.endedAt();
    return retryAt != null && endedAt != null && retryAt - endedAt <= SOON_MILLIS;
  }

  /** Whether the next job of an ordered key may be waiting for it. */
  boolean isAwaited() {
    return terms != null && terms.ordered() && outcome.retryAt() == null;
  }

  /** About its size as JSON. */
  int bytes() {
    int bytes = 200 + (outcome.result() == null ? 0 : outcome.result().length * 4 / 3);
    Failure failure = outcome.failure();
    if (failure == null) {
      return bytes;
    }
    return bytes
        + 32 * failure.names().size()
        + length(failure.message())
        + length(failure.stackTrace());
  }

  PendingOutcome inRecordsOf(int outcomes) {
    return new PendingOutcome(outcome, terms, acknowledged, outcomes);
  }

  /** For an outcomes topic whose limit on records is far below Kafka's default. */
  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  PendingOutcome shortened(String topic) {
    Failure was = outcome.failure();
    if (was == null && outcome.result() == null) {
      return this;
    }
    Failure failure =
        was == null
            ? Result.resultTooLarge("a record of " + topic + " may be")
            : new Failure(
                was.name(),
                was.names(),
                was.message(),
                null,
                was.verdict(),
                was.delay(),
                was.minDelay());
    var shorter =
        new Outcome(
            outcome.ticket(),
            Outcome.Kind.FAILED,
            outcome.worker(),
            outcome.startedAt(),
            outcome.endedAt(),
            failure,
            null,
            outcome.attempt(),
            outcome.dueAt(),
            outcome.retryAt(),
            outcome.suspicion());
    return new PendingOutcome(shorter, terms, acknowledged, maxPerRecord);
  }

  private static int length(@Nullable String text) {
    return text == null ? 0 : text.length();
  }
}
