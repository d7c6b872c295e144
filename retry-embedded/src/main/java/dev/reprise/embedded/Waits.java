package dev.reprise.embedded;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting, for the benchmarks and the fault run. */
public final class Waits {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private Waits() {}

  /** Polls often enough to stop a clock by, and throws after two minutes. */
  public static void until(String what, BooleanSupplier condition) {
    Instant limit = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(limit)) {
        throw new IllegalStateException("Waited in vain for " + what);
      }
      LockSupport.parkNanos(5_000_000);
    }
  }

  public static void untilNanoTime(long end) {
    for (long left; (left = end - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
    }
  }

  public static void forDuration(Duration duration) {
    untilNanoTime(System.nanoTime() + duration.toNanos());
  }
}
