package dev.reprise.retrier;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A retrier that serves short waits itself and gives the first longer one to the service. The job
 * takes along the policy, the count of attempts, the last error, the wait and the deadline.
 */
public final class HandOff {
  private final Retrier retrier;
  private final Reprise reprise;
  private final Duration threshold;

  /** How a call ended, if it did not throw. */
  public sealed interface Result<T> {}

  /** It ended in this process. The value is null after an ignored error. */
  public record Done<T>(@Nullable T value) implements Result<T> {}

  /** Kafka has acknowledged the job, which runs next after {@code delay}. */
  public record HandedOff<T>(int attemptsMade, Duration delay) implements Result<T> {}

  HandOff(Retrier retrier, Reprise reprise, Duration threshold) {
    this.retrier = retrier;
    this.reprise = reprise;
    this.threshold = threshold;
  }

  /**
   * As {@link Retrier#call}, until a wait passes the threshold.
   *
   * @param job describes the same work for a worker; asked for only if it is handed off
   * @throws HandOffException if the service may not have the job
   */
  public <T, E extends Exception> Result<T> call(Call<T, E> call, Supplier<FailedJob> job)
      throws E {
    try {
      return new Done<>(retrier.call(call, threshold));
    } catch (Due due) {
      try {
        // An interrupt does not end this wait, so the caller always learns who has the job.
        return this.<T>submit(due, job).join();
      } catch (CompletionException e) {
        throw (HandOffException) AsyncCall.unwrap(e);
      }
    }
  }

  /** As {@link Retrier#callAsync}, until a wait passes the threshold. */
  public <T> CompletableFuture<Result<T>> callAsync(
      Call<? extends CompletionStage<T>, ?> call, Supplier<FailedJob> job) {
    CompletableFuture<@Nullable T> local = retrier.callAsync(call, threshold);
    CompletableFuture<Result<T>> result =
        local
            .<Result<T>>thenApply(Done::new)
            // Submitting may block, which the thread that ended the attempt may not be free to do.
            .exceptionallyComposeAsync(
                error ->
                    AsyncCall.unwrap(error) instanceof Due due
                        ? submit(due, job)
                        : CompletableFuture.failedFuture(error),
                retrier.toBuilder().executor);
    var _ = result.whenComplete((value, error) -> local.cancel(true));
    return result;
  }

  private <T> CompletableFuture<Result<T>> submit(Due due, Supplier<FailedJob> job) {
    return CompletableFuture.completedFuture(job)
        .thenCompose(supplier -> reprise.submit(carryOver(due, supplier.get())))
        .handle((acknowledged, error) -> {
          if (error != null) {
            throw new HandOffException(due.attempt, AsyncCall.unwrap(error));
          }
          return new HandedOff<>(due.attempt.number(), due.delay);
        });
  }

  private FailedJob carryOver(Due due, FailedJob job) {
    RetryPolicy policy = retrier.policy();
    Exception error = due.attempt.error();
    Failure failure = due.attempt.failure();
    return job.policy(
            due.deadline == null ? policy : policy.toBuilder().deadline(due.deadline).build())
        .cause(error == null ? failure : Failure.of(error).withName(failure.name()))
        .attemptsMade(due.attempt.number())
        .notBefore(due.delay);
  }

  /** Ends the attempts in this process. It never reaches the caller. */
  static final class Due extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient FailedAttempt attempt;
    private final Duration delay;
    private final @Nullable Instant deadline;

    Due(FailedAttempt attempt, Duration delay, @Nullable Instant deadline) {
      super(null, null, false, false);
      this.attempt = attempt;
      this.delay = delay;
      this.deadline = deadline;
    }
  }
}
