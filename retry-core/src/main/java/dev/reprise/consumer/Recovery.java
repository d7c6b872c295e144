package dev.reprise.consumer;

import dev.reprise.wire.Outage;
import java.time.Duration;

/**
 * Says when a consumer that replaces a failed one has recovered. Its first polls prove nothing:
 * they come back empty until it has joined its group and fetched whatever the last one failed on.
 */
public final class Recovery {
  private static final long PROOF_NANOS = Duration.ofSeconds(3).toNanos();

  private final Outage outage;
  private boolean joined;
  private long joinedAt;

  /** Make one for each consumer. */
  public Recovery(Outage outage) {
    this.outage = outage;
  }

  /** Call after each poll that the consumer makes as a member of its group. */
  public void polled() {
    if (!joined) {
      joined = true;
      joinedAt = System.nanoTime();
    } else if (System.nanoTime() - joinedAt > PROOF_NANOS) {
      outage.succeeded();
    }
  }
}
