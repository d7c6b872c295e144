package dev.reprise.wire;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Optional;

/**
 * The database's time, followed from readings of it, so that this machine's clock may be wrong.
 *
 * <p>A reading is always a little old when it arrives. The clock therefore trusts the recent
 * reading that implies the latest time, and is never ahead of the database. Until the first reading
 * it gives this machine's time.
 */
public final class ServiceClock {
  /** At one reading a second, a database clock that is set back is followed within this many. */
  private static final int READINGS = 16;

  private static final long STALE_MICROS = 5_000_000;

  private final Deque<Long> offsets = new ArrayDeque<>();
  private volatile long offset = System.currentTimeMillis() * 1000 - elapsedMicros();

  private long observedAt;

  /** Takes a reading that has just arrived. */
  public synchronized void observe(Instant reading) {
    if (offsets.size() == READINGS) {
      offsets.removeFirst();
    }
    observedAt = elapsedMicros();
    offsets.addLast(reading.getEpochSecond() * 1_000_000 + reading.getNano() / 1000 - observedAt);
    offset = Collections.max(offsets);
  }

  /** A reading for another clock, if this one has had one lately. */
  public synchronized Optional<Instant> reading() {
    return offsets.isEmpty() || elapsedMicros() - observedAt > STALE_MICROS
        ? Optional.empty()
        : Optional.of(Instant.EPOCH.plusNanos(1000 * micros()));
  }

  /** Microseconds since the epoch. */
  public long micros() {
    return elapsedMicros() + offset;
  }

  /** Milliseconds since the epoch. */
  public long millis() {
    return micros() / 1000;
  }

  private static long elapsedMicros() {
    return System.nanoTime() / 1000;
  }
}
