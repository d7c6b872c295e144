package dev.reprise.worker.internal.run;

import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Tier;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that this worker has yet to start.
 *
 * @param kept present if the attempt before it failed here, under the same ticket
 */
public record Task(Dispatch job, Priority priority, Delivery delivery, @Nullable Kept kept) {
  /** The first two go before the tiers, which take turns. */
  public enum Priority {
    /** May have killed a worker, so it runs while other jobs are held back. */
    ALONE,
    /** Taken over from a worker that died. */
    WATCHED,
    FAST,
    MEDIUM,
    SLOW;

    public static Priority of(Tier tier) {
      return valueOf(tier.name());
    }

    /** As the protocol counts it. */
    int suspicion() {
      return switch (this) {
        case ALONE -> 2;
        case WATCHED -> 1;
        default -> 0;
      };
    }
  }

  /**
   * The times of a short retry.
   *
   * @param firstStartedAt when the dispatch first started, on the service's clock
   * @param notBeforeNanos when the wait is over on the monotonic clock, which no pulse can correct
   */
  record Kept(long firstStartedAt, long notBeforeNanos) {}

  public Task(Dispatch job, Priority priority, Delivery delivery) {
    this(job, priority, delivery, null);
  }
}
