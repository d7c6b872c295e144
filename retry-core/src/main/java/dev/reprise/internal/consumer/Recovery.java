package dev.reprise.internal.consumer;

import dev.reprise.wire.internal.Outage;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Says when a consumer that replaces a failed one has recovered. Its first polls prove nothing:
 * they come back empty until it has joined its group and fetched whatever the last one failed on.
 */
public final class Recovery {
  private static final long PROOF_NANOS = Duration.ofSeconds(3).toNanos();

  private final Outage outage;
  private final BooleanSupplier hasRead;
  private boolean joined;
  private long joinedAt;

  /** Make one for each consumer, with its {@link BoundedConsumer#hasRead}. */
  public Recovery(Outage outage, BooleanSupplier hasRead) {
    this.hasRead = hasRead;
    this.outage = outage;
  }

  /** Call after each poll that the consumer makes as a member of its group. */
  public void polled() {
    if (!joined) {
      joined = true;
      joinedAt = System.nanoTime();
    } else if (outage.problem().isPresent()
        && System.nanoTime() - joinedAt > PROOF_NANOS
        && hasRead.getAsBoolean()) {
      outage.succeeded();
    }
  }
}
