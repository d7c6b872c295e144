package dev.reprise.wire.internal;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;

/**
 * The database's time, followed from readings of it, so that this machine's clock may be wrong.
 *
 * <p>A reading is always a little old when it arrives. The clock therefore trusts the recent
 * reading that implies the latest time, and is never ahead of the database. Until the first reading
 * it gives this machine's time.
 */
public final class ServiceClock {
  /** A database clock that is set back is followed once readings have said so for this long. */
  private static final long WINDOW_MICROS = 10_000_000;

  /**
   * Silence ages a reading by no more than this. A process that was frozen wakes to readings that
   * are as old as its sleep, and must still have a good one to hold against them.
   */
  private static final long LONGEST_STEP_MICROS = 1_000_000;

  private record Reading(long offset, long expiresAt) {}

  private final LongSupplier nanoTime;

  /** Those that no later one has bettered, so the best is first. */
  private final Deque<Reading> readings = new ArrayDeque<>();

  private volatile long offset;
  private long observedAt;
  private long listened;

  public ServiceClock() {
    this(System::nanoTime);
  }

  ServiceClock(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    observedAt = nanoTime.getAsLong() / 1000;
    offset = System.currentTimeMillis() * 1000 - observedAt;
  }

  /** Takes a reading that has just arrived. */
  public synchronized void observe(Instant reading) {
    long now = elapsedMicros();
    listened += Math.min(now - observedAt, LONGEST_STEP_MICROS);
    observedAt = now;
    long implied = reading.getEpochSecond() * 1_000_000 + reading.getNano() / 1000 - now;
    readings.removeIf(old -> old.offset() <= implied || old.expiresAt() <= listened);
    readings.addLast(new Reading(implied, listened + WINDOW_MICROS));
    offset = readings.getFirst().offset();
  }

  /** Microseconds since the epoch. */
  public long micros() {
    return elapsedMicros() + offset;
  }

  /** Milliseconds since the epoch. */
  public long millis() {
    return micros() / 1000;
  }

  private long elapsedMicros() {
    return nanoTime.getAsLong() / 1000;
  }
}
