package dev.reprise.scheduler.runtime;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Whether there is work about. Chores are done less often while there is none. */
@Component
public final class Bustle {
  private static final Duration LASTS = Duration.ofSeconds(5);

  private final long lastsNanos;
  private volatile long stirredAt = System.nanoTime();

  Bustle() {
    this(LASTS);
  }

  Bustle(Duration lasts) {
    lastsNanos = lasts.toNanos();
  }

  /** Notes work, and wakes the chores that are resting for lack of it. */
  public synchronized void stir() {
    stirredAt = System.nanoTime();
    notifyAll();
  }

  /** Whether there has been no work for some seconds. */
  public boolean isQuiet() {
    return System.nanoTime() - stirredAt > lastsNanos;
  }

  /** Sleeps for the pause, and for longer while it is quiet, up to the quiet pause. */
  void rest(Duration pause, Duration quietPause) throws InterruptedException {
    long start = System.nanoTime();
    if (quietPause.compareTo(pause) > 0) {
      awaitStir(start + quietPause.toNanos());
    }
    TimeUnit.NANOSECONDS.sleep(start + pause.toNanos() - System.nanoTime());
  }

  private synchronized void awaitStir(long end) throws InterruptedException {
    for (long left; isQuiet() && (left = end - System.nanoTime()) > 0; ) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }
}
