package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.store.dispatch.QueueStatus.LaneStatus;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How many jobs of one type may be dispatched at once: enough to keep the workers busy with it for
 * about a second. A type that hangs therefore fills only a small window of its own, and the rest of
 * its backlog stays in Postgres. Times are milliseconds since the epoch.
 */
public final class TypeWindow {
  /** What may wait for a slot before a pace is known, shared among the queue's busy types. */
  private static final int LEAST = 500;

  private static final int LEAST_BYTES = 8 << 20;
  private static final int MOST = 100_000;
  private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final double HALF_LIFE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long STUCK_MILLIS = 1000;
  private static final long LONGEST_BETWEEN_PROBES = 30_000;

  private final QueueWindow queue;
  private long firstDue = Long.MAX_VALUE;
  private @Nullable Long unhandledSince;
  private boolean backlog;
  private int dispatched;
  private double typicalBytes;
  private double pace;
  private double sample;
  private long sampledAt = System.nanoTime();
  private long ranAt;
  private long restUntil;

  TypeWindow(QueueWindow queue) {
    this.queue = queue;
  }

  /** Takes what Postgres says, or null if the type has no unfinished job. */
  synchronized void update(@Nullable LaneStatus lane, long now) {
    dispatched = lane == null ? 0 : lane.dispatched();
    firstDue = lane == null ? Long.MAX_VALUE : requireNonNullElse(lane.firstDue(), Long.MAX_VALUE);
    Long since = lane == null ? null : lane.unhandledSince();
    if (since == null && unhandledSince != null) {
      restUntil = 0;
    }
    unhandledSince = since;
    backlog = firstDue < now;
    long elapsed = System.nanoTime() - sampledAt;
    if (elapsed > SAMPLE_NANOS) {
      // Quick to rise and slow to fall, so that a storm does not have to open the window anew.
      pace = Math.max(sample * 1e9 / elapsed, pace * Math.pow(0.5, elapsed / HALF_LIFE_NANOS));
      sample = 0;
      sampledAt += elapsed;
    }
  }

  /** A type that no worker knows gets one job at a time, as a probe. */
  synchronized int room(long now) {
    if (now < restUntil) {
      return 0;
    }
    if (unhandledSince != null) {
      return 1;
    }
    int slots = queue.slots();
    double ahead = Math.min(LEAST + slots, LEAST_BYTES / (typicalBytes + 1)) / queue.busyTypes();
    return slots + (int) Math.min(MOST, ahead + pace) - dispatched;
  }

  /**
   * Whether a job that is due at this time may be claimed as it is stored, ahead of the waiting.
   */
  synchronized boolean admits(long dueAt, long now, long patience) {
    return unhandledSince == null && firstDue >= Math.min(dueAt, now) - patience && room(now) > 0;
  }

  synchronized void claimed(int bytes, long now) {
    dispatched++;
    typicalBytes += (bytes - typicalBytes) / 8;
    if (unhandledSince != null) {
      restUntil =
          now + Math.clamp((now - unhandledSince) / 2, STUCK_MILLIS, LONGEST_BETWEEN_PROBES);
    }
  }

  /** Notes a job that was left waiting since Postgres was last read. */
  synchronized void waiting(long dueAt) {
    firstDue = Math.min(firstDue, dueAt);
  }

  /** Notes attempts. A job that then waited in its worker took a place for that long too. */
  public synchronized void ran(int attempts, long keptMillis, long now) {
    sample += attempts + keptMillis / 1000.0;
    ranAt = now;
  }

  /** Notes the last outcome of a dispatch. */
  public synchronized void settled() {
    dispatched--;
  }

  /** A worker hands back the jobs of a type that is stuck, when they crowd out the others. */
  public synchronized void returned(long now) {
    if (now - ranAt > STUCK_MILLIS) {
      pace = 0;
      restUntil = now + STUCK_MILLIS;
    }
  }

  /** A new worker may know the type. */
  synchronized void probeNow() {
    restUntil = 0;
  }

  synchronized long firstDue() {
    return firstDue;
  }

  public synchronized boolean isUnhandled() {
    return unhandledSince != null;
  }

  /** Whether due jobs were waiting when Postgres was last read. */
  public synchronized boolean hasBacklog() {
    return backlog;
  }

  synchronized boolean isIdle() {
    return dispatched <= 0 && firstDue == Long.MAX_VALUE && pace + sample < 1;
  }
}
