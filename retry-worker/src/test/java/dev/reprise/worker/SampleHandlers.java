package dev.reprise.worker;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** An application with a handler of each kind. */
@EnableAutoConfiguration
class SampleHandlers {
  static final Queue<String> STARTED = new ConcurrentLinkedQueue<>();
  static final Semaphore PERMITS = new Semaphore(0);

  private final StandIn scheduler;

  record Charge(String card, int cents) {}

  SampleHandlers(StandIn scheduler) {
    this.scheduler = scheduler;
  }

  @RetryHandler("charge")
  Charge charge(Charge charge, Attempt attempt) {
    return new Charge(charge.card() + attempt.number(), charge.cents() * 2);
  }

  @RetryHandler("clock")
  String clock() {
    return Long.toString(scheduler.now());
  }

  @RetryHandler("fail")
  void fail(String how) {
    switch (how) {
      case "error" -> throw new StackOverflowError();
      case "later" -> throw JobFailure.named("busy", "later").retryAfter(Duration.ofSeconds(7));
      default -> throw JobFailure.of(new IllegalStateException("declined")).permanent();
    }
  }

  /** Ignores interruption. */
  @RetryHandler("block")
  void block(Attempt attempt) {
    STARTED.add(attempt.id());
    PERMITS.acquireUninterruptibly();
  }

  @RetryHandler(value = "block", queue = "narrow")
  void blockInNarrow(Attempt attempt) {
    block(attempt);
  }

  @RetryHandler("future")
  CompletableFuture<String> future(String text) {
    return text == null
        ? new CompletableFuture<>()
        : CompletableFuture.supplyAsync(
            () -> text, CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
  }

  @RetryHandler(value = "batch", batchSize = "${test.batch}", batchWait = "1s")
  String batch(Batch<Integer> numbers) {
    for (Batch.Item<Integer> item : numbers) {
      if (item.value() < 0) {
        item.fail(new IllegalArgumentException("negative"));
      }
    }
    return "of " + numbers.size();
  }

  @RetryHandler(value = "echo", queue = "Late")
  byte[] echo(byte[] value) {
    return value;
  }
}
