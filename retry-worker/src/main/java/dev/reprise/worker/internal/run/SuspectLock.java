package dev.reprise.worker.internal.run;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets one job that may have killed a worker run apart from the others in this process. */
public final class SuspectLock {
  /** Other jobs are held back only this long, so that a slow suspect cannot stop them all. */
  private static final long HOLD_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Semaphore turn = new Semaphore(1);
  private volatile long heldUntil = System.nanoTime();

  /** False while another suspect has its turn. */
  public boolean tryEnter() {
    boolean entered = turn.tryAcquire();
    if (entered) {
      heldUntil = System.nanoTime() + HOLD_NANOS;
    }
    return entered;
  }

  public void leave() {
    turn.release();
  }

  boolean holdsOthers() {
    return heldUntil - System.nanoTime() > 0;
  }
}
