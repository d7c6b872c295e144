package dev.reprise.bench.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.reprise.embedded.Waits;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The user's code, the same for every engine: it takes some time, then returns or throws. */
public record Handler(Duration takes, Consumer<byte[]> body) {
  public static Handler instant(Consumer<byte[]> body) {
    return new Handler(Duration.ZERO, body);
  }

  void run(byte[] value) {
    if (!takes.isZero()) {
      Waits.forDuration(takes);
    }
    body.accept(value);
  }

  boolean succeeds(byte[] value) {
    try {
      run(value);
      return true;
    } catch (RuntimeException _) {
      return false;
    }
  }

  CompletableFuture<Void> runWithoutBlocking(byte[] value) {
    return CompletableFuture.runAsync(
        () -> body.accept(value),
        CompletableFuture.delayedExecutor(takes.toNanos(), NANOSECONDS, Runnable::run));
  }
}
