package dev.reprise.worker.internal.listener;

import dev.reprise.worker.JobFailure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.Acknowledgment;

/** What a listener is given in a retry. Acknowledging is success; a nack fails with its wait. */
final class RetryAcknowledgment implements Acknowledgment {
  private final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();

  CompletableFuture<@Nullable Object> outcome() {
    return outcome;
  }

  @Override
  public void acknowledge() {
    outcome.complete(null);
  }

  @Override
  public void acknowledge(int index) {
    acknowledge();
  }

  @Override
  public void nack(Duration sleep) {
    outcome.completeExceptionally(
        JobFailure.named("nack", "The listener asked for the record again").retryAfter(sleep));
  }

  @Override
  public void nack(int index, Duration sleep) {
    nack(sleep);
  }
}
