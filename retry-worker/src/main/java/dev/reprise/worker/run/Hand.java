package dev.reprise.worker.run;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of a crew's threads. It sleeps until it is summoned, or until the time that it watches. */
final class Hand implements Runnable {
  /** What hands do for their queue. */
  interface Duties {
    void run(Call call);

    long nanosUntil(long dueAt);

    /** Gives the crew the jobs that have fallen due. */
    void passOnDue();
  }

  static final long NEVER = Long.MAX_VALUE;

  private static final Logger LOG = LoggerFactory.getLogger(Hand.class);
  private static final long DAWDLE_NANOS = 1_000_000;
  private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** A sleep overruns by most of this, so it is cut short by as much and the rest is spun. */
  private static final long OVERSLEEP_NANOS = 100_000;

  final Thread thread;
  volatile boolean summoned;
  volatile boolean dawdles;
  volatile long watched = NEVER;
  long returnsSeen;

  private final Crew crew;
  private final Duties duties;

  Hand(Crew crew, Duties duties, ThreadFactory threads) {
    this.crew = crew;
    this.duties = duties;
    thread = threads.newThread(this);
  }

  void summon(boolean dawdling) {
    dawdles = dawdling;
    summoned = true;
    LockSupport.unpark(thread);
  }

  @Override
  public void run() {
    while (awaitWork()) {
      long before = System.nanoTime();
      for (Call call = crew.arrive(this); call != null; ) {
        try {
          duties.run(call);
        } catch (RuntimeException | Error e) {
          LOG.error("Could not finish an attempt; it will time out", e);
        }
        long after = System.nanoTime();
        call = crew.comeBack(this, after - before);
        before = after;
      }
    }
  }

  /** Gives false once this hand has retired. */
  private boolean awaitWork() {
    long since = System.nanoTime();
    while (!summoned) {
      long dueAt = watched;
      if (dueAt != NEVER) {
        long left = duties.nanosUntil(dueAt);
        if (left > 0) {
          sleep(left - OVERSLEEP_NANOS);
        } else if (crew.endWatch(this)) {
          passOnDue();
          return true;
        }
      } else if ((crew.isDismissed() || System.nanoTime() - since >= IDLE_NANOS)
          && crew.retire(this)) {
        return false;
      } else {
        sleep(IDLE_NANOS);
      }
    }
    long until = System.nanoTime() + DAWDLE_NANOS;
    for (long left = DAWDLE_NANOS; dawdles && left > 0; left = until - System.nanoTime()) {
      sleep(left);
    }
    return true;
  }

  private void passOnDue() {
    try {
      duties.passOnDue();
    } catch (RuntimeException | Error e) {
      LOG.error("Could not start the jobs that are due", e);
    }
  }

  private static void sleep(long nanos) {
    // A handler may have kept this thread and interrupted it; parking would then spin.
    Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }
}
