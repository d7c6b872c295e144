package dev.reprise.scheduler.dispatch;

import dev.reprise.store.dispatch.QueueStatus;
import java.util.concurrent.TimeUnit;

/**
 * How many of a queue's jobs may be dispatched at once: enough to keep its workers busy for about a
 * second. The rest of a backlog stays in Postgres, where controls act on it at once.
 */
public final class Window {
  private static final int LEAST = 500;
  private static final int MOST = 50_000;
  private static final long LEAD_MILLIS = 50;
  private static final long BUNCH_MILLIS = 50;
  private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final double HALF_LIFE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Longer than it takes a consumer group to give a dead scheduler's partitions to another. */
  private static final long TAKEOVER_SECONDS = 10;

  private volatile QueueStatus status;
  private volatile int slots;
  private volatile boolean topicsExist;
  private volatile long firstDue = Long.MAX_VALUE;
  private volatile boolean takesEarly;
  private volatile boolean free;
  private volatile boolean backlog;
  private int dispatched;
  private double perSecond;
  private int sample;
  private long sampledAt = System.nanoTime();
  private long wideUntil = System.nanoTime();

  Window(QueueStatus status) {
    this.status = status;
  }

  public QueueStatus status() {
    return status;
  }

  /** The earliest due time among the waiting jobs, or {@link Long#MAX_VALUE}. */
  public long firstDue() {
    return firstDue;
  }

  /** Whether the claimer last left due jobs waiting for room. */
  public boolean hasBacklog() {
    return backlog;
  }

  void setBacklog(boolean left) {
    backlog = left;
  }

  /** Whether jobs may be published at all. */
  public boolean isOpen() {
    return !status.paused() && slots > 0 && topicsExist;
  }

  /** Whether jobs may be claimed with no look at the queue's limits. */
  boolean isFree() {
    return free && isOpen();
  }

  synchronized void update(QueueStatus surveyed, boolean topics) {
    status = surveyed;
    topicsExist = topics;
    firstDue = surveyed.firstDue();
    free = !surveyed.isLimited() && surveyed.lanes().stream().noneMatch(lane -> lane.unhandled());
    dispatched = surveyed.dispatched();
    long elapsed = System.nanoTime() - sampledAt;
    if (elapsed > SAMPLE_NANOS) {
      // Quick to rise and slow to fall, so that a storm does not have to open the window anew.
      perSecond =
          Math.max(sample * 1e9 / elapsed, perSecond * Math.pow(0.5, elapsed / HALF_LIFE_NANOS));
      sample = 0;
      sampledAt += elapsed;
    }
  }

  /** Sets the attempts that the queue's workers can run at once; 0 if it has none. */
  void staff(int total, boolean allFollowPulse) {
    takesEarly = allFollowPulse;
    slots = total;
  }

  public int slots() {
    return slots;
  }

  /**
   * When to publish a job that is due at this time. Workers that hold jobs until they are due get
   * them ahead and in bunches, which takes Kafka's latency out of lateness and saves most requests.
   */
  long releaseMicros(long dueAt) {
    return 1000 * (takesEarly ? dueAt - dueAt % BUNCH_MILLIS - LEAD_MILLIS : dueAt);
  }

  synchronized int room() {
    Double rate = status.ratePerSecond();
    double unsettled =
        rate != null && wideUntil - System.nanoTime() > 0 ? rate * TAKEOVER_SECONDS : 0;
    return (int) Math.min(MOST, LEAST + perSecond + unsettled) + 2 * slots - dispatched;
  }

  /**
   * Lets a queue keep to its rate while a dead scheduler's share of the outcomes goes unread, and
   * jobs that have run still count as dispatched. A window that was always this wide would let
   * workers that fall behind catch up at far above the rate.
   */
  synchronized void widenForTakeover() {
    // A scheduler that has just woken from quiet may seem silent too.
    if (dispatched > LEAST / 2) {
      wideUntil = System.nanoTime() + TimeUnit.SECONDS.toNanos(TAKEOVER_SECONDS);
    }
  }

  synchronized void claimed(int jobs) {
    dispatched += jobs;
  }

  /** Notes an outcome, and whether a handler ran for it. */
  public synchronized void settled(boolean ran) {
    dispatched--;
    sample += ran ? 1 : 0;
  }

  /** Notes a job that was left waiting since the last survey. */
  void waiting(long dueAt) {
    if (dueAt < firstDue) {
      firstDue = dueAt;
    }
  }
}
