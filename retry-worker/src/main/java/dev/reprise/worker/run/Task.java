package dev.reprise.worker.run;

import dev.reprise.wire.Dispatch;
import dev.reprise.wire.Tier;

/** A job that has been read, and its place among those that wait for a slot. */
public record Task(Dispatch job, Priority priority, Delivery delivery) {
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
  }
}
