package dev.reprise.retrier;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Interrupts a blocking attempt that outlasts its timeout. */
final class Watchdog {
  private final Thread caller = Thread.currentThread();
  private final CompletableFuture<Boolean> expired = new CompletableFuture<>();
  private boolean stopped;
  private boolean fired;

  private Watchdog() {}

  /** A call that returns is a success even if it is late, because its work is done. */
  static <T extends @Nullable Object> @Nullable T call(Call<T, ?> call, Duration timeout)
      throws Exception {
    Watchdog watchdog = new Watchdog();
    var _ =
        watchdog
            .expired
            .completeOnTimeout(true, timeout.toMillis(), MILLISECONDS)
            .thenRun(watchdog::fire);
    try {
      return call.call();
    } catch (Exception e) {
      throw watchdog.stop() ? new AttemptTimeoutException(timeout, e) : e;
    } finally {
      watchdog.stop();
    }
  }

  private synchronized void fire() {
    // An interrupt that is already pending is someone else's, and must outlive this attempt.
    if (!stopped && !caller.isInterrupted()) {
      fired = true;
      caller.interrupt();
    }
  }

  /** Takes back this watchdog's interrupt, and says whether there was one. */
  private synchronized boolean stop() {
    if (!stopped) {
      stopped = true;
      expired.complete(false);
      if (fired) {
        Thread.interrupted();
      }
    }
    return fired;
  }
}
