package dev.reprise.retrier;

import dev.reprise.client.Reprise;
import dev.reprise.policy.PolicyBuilder;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.retrier.internal.MethodCalls;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a policy around a call, in this process. By default it retries any {@link Exception} that
 * the policy allows, and throws the last one when it gives up. An {@link Error} or an {@link
 * InterruptedException} is never retried. Immutable and safe to share.
 *
 * <p>A policy's timeout applies only where one is stated; the default is meant for workers.
 */
public final class Retrier {
  private final RetrierBuilder options;
  private final boolean hasDeadline;
  private final @Nullable Duration timeout;

  Retrier(RetrierBuilder options) {
    this.options = options;
    RetryPolicy policy = options.policy;
    hasDeadline = policy.text().deadline() != null;
    timeout = policy.statedTimeout().orElse(null);
  }

  public static Retrier of(RetryPolicy policy) {
    return builder(policy).build();
  }

  public static RetrierBuilder builder(RetryPolicy policy) {
    return new RetrierBuilder(policy);
  }

  /** A builder for a copy with some options changed. */
  public RetrierBuilder toBuilder() {
    return options.copy();
  }

  /** A copy with some of the policy changed: {@code withPolicy(p -> p.maxAttempts(3))}. */
  public Retrier withPolicy(UnaryOperator<PolicyBuilder> change) {
    return toBuilder().policy(change.apply(policy().toBuilder()).build()).build();
  }

  public RetryPolicy policy() {
    return options.policy;
  }

  /**
   * Calls until an attempt succeeds, sleeping in between. An ignored error gives null.
   *
   * @throws RetriesExhaustedException if the last result was rejected, or exhaustion is wrapped
   * @throws RetryInterruptedException if the thread is interrupted between attempts
   */
  public <T extends @Nullable Object, E extends Exception> @Nullable T call(Call<T, E> call)
      throws E {
    return call(call, null);
  }

  /** As {@link #call}, for work with no result. {@code retryIfResult} does not apply. */
  public <E extends Exception> void run(Call.Action<E> action) throws E {
    call(() -> {
      action.run();
      return NoResult.INSTANCE;
    });
  }

  /**
   * As {@link #call}, with no thread held between attempts. The first starts on this thread.
   * Cancelling the future cancels the attempt under way and starts no other.
   */
  public <T> CompletableFuture<@Nullable T> callAsync(Call<? extends CompletionStage<T>, ?> call) {
    return callAsync(call, null);
  }

  /**
   * Splits the items into chunks of {@code size} and retries each on its own, one after another. A
   * chunk that fails for good does not stop the later ones.
   *
   * @throws FailedChunksException after the last chunk, if any failed
   */
  public <T> void runInChunks(List<T> items, int size, ChunkAction<T> action) {
    Chunks.run(this, items, size, action);
  }

  /**
   * A view of {@code target} that retries each method of the interface. A method that returns a
   * {@link CompletableFuture} is retried when its future fails. An ignored error gives an empty
   * optional or collection, zero, false or null, to suit the method.
   */
  public <T> T wrap(Class<T> type, T target) {
    return MethodCalls.proxy(this, type, target);
  }

  /** Waits in this process up to {@code threshold}, and leaves any longer wait to the service. */
  public HandOff handOff(Reprise reprise, Duration threshold) {
    return new HandOff(this, reprise, threshold);
  }

  <T extends @Nullable Object, E extends Exception> @Nullable T call(
      Call<T, E> call, @Nullable Duration threshold) throws E {
    // A first attempt that succeeds allocates nothing, and reads the clock only for a deadline.
    Instant deadline = deadline();
    Series series = null;
    for (int number = 1; ; number++) {
      options.before.accept(number);
      T result = null;
      Exception error = null;
      try {
        result = timeout == null ? call.call() : Watchdog.call(call, timeout);
      } catch (Exception e) {
        error = e;
      }
      if (error == null && (result == NoResult.INSTANCE || !options.retryIfResult.test(result))) {
        return result;
      }
      if (series == null) {
        series = new Series(options, deadline, threshold);
      }
      try {
        Duration wait = series.failed(number, error, result);
        if (wait == null) {
          return null;
        }
        series.sleep(wait);
      } catch (Exception last) {
        @SuppressWarnings("unchecked") // Checked exceptions come only from the call.
        E thrown = (E) last;
        throw thrown;
      }
    }
  }

  <T> CompletableFuture<@Nullable T> callAsync(
      Call<? extends CompletionStage<T>, ?> call, @Nullable Duration threshold) {
    Series series = new Series(options, deadline(), threshold);
    return new AsyncCall<T>(options, series, timeout, call).start();
  }

  private @Nullable Instant deadline() {
    return hasDeadline ? policy().deadlineFrom(options.clock.instant()).orElseThrow() : null;
  }

  private enum NoResult {
    INSTANCE
  }
}
