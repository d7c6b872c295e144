package dev.reprise.worker.internal.link;

import dev.reprise.wire.internal.Outage;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A thread that does one thing until it is stopped, and starts over a second after a failure. */
public final class Loop {
  private final Outage outage;
  private final Thread thread;
  private final CountDownLatch stop = new CountDownLatch(1);

  /**
   * Makes the thread, but does not start it.
   *
   * @param task the subject of a sentence in the log, such as "Reading Kafka"
   */
  public Loop(String threadName, String task, Runnable body) {
    outage = new Outage(task);
    thread = new Thread(() -> repeat(body), threadName);
  }

  public void start() {
    thread.start();
  }

  public boolean isRunning() {
    return stop.getCount() > 0;
  }

  public Outage outage() {
    return outage;
  }

  /** Asks the loop to end, and does not wait for it. */
  public void stop() {
    stop.countDown();
  }

  /** Waits for the loop to end, and interrupts it if that takes too long. */
  public void await(Duration patience) {
    try {
      thread.join(Math.max(1, patience.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }

  void unpark() {
    LockSupport.unpark(thread);
  }

  void interrupt() {
    thread.interrupt();
  }

  /** Sleeps for this long, or until the loop is stopped. */
  void rest(long millis) {
    try {
      var _ = stop.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      stop();
    }
  }

  private void repeat(Runnable body) {
    while (isRunning()) {
      try {
        body.run();
      } catch (RuntimeException | Error e) {
        // An Error too: memory that a handler exhausts runs out on whichever thread asks next.
        if (isRunning()) {
          outage.failed(e);
          rest(1000);
        }
      }
    }
  }
}
