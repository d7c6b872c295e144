package dev.reprise.worker.testkit;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.worker.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A job in a {@link RetryKit}. It changes as the kit's clock moves. */
public final class KitJob {
  /** As in the service, where a job is also {@code dispatched} while it runs. */
  public enum State {
    WAITING,
    SUCCEEDED,
    IGNORED,
    DEAD
  }

  /**
   * One attempt that the kit has run.
   *
   * @param waited the time since the attempt before it, or since the job's acceptance or replay
   * @param failure null for a success
   */
  public record Run(
      int number,
      Instant at,
      Duration waited,
      @Nullable Failure failure,
      byte @Nullable [] result) {}

  final String id;
  final JobRequest request;
  final RetryPolicy policy;
  final List<Run> runs = new ArrayList<>();
  State state = State.WAITING;
  int attempts;
  int attemptsBeforeReplay;
  Duration wait = Duration.ZERO;
  Instant due = Instant.EPOCH;
  @Nullable Instant deadline;
  @Nullable DeathReason reason;
  @Nullable KitJob followOn;

  KitJob(String id, JobRequest request, RetryPolicy policy) {
    this.id = id;
    this.request = request;
    this.policy = policy;
    attempts = request.attemptsMade();
  }

  public State state() {
    return state;
  }

  /** Why it is dead, if it is. */
  public Optional<DeathReason> reason() {
    return Optional.ofNullable(reason);
  }

  /** All runs so far, with those that its producer made. */
  public int attempts() {
    return attempts;
  }

  /** The attempts that the kit has run, oldest first. */
  public List<Run> runs() {
    return List.copyOf(runs);
  }

  /** The wait before each of {@link #runs}. */
  public List<Duration> waits() {
    return runs.stream().map(Run::waited).toList();
  }

  public Optional<Instant> nextAttemptAt() {
    return state == State.WAITING ? Optional.of(due) : Optional.empty();
  }

  /** The job that its success started. */
  public Optional<KitJob> followOn() {
    return Optional.ofNullable(followOn);
  }

  Attempt nextAttempt() {
    OptionalInt limit = policy.maxAttempts();
    return new Attempt(
        new Dispatch(
            id,
            request.queue(),
            id,
            request.type(),
            attempts + 1,
            limit.isEmpty() ? null : attemptsBeforeReplay + limit.getAsInt(),
            due.toEpochMilli(),
            policy.timeout().toMillis(),
            deadline == null ? null : deadline.toEpochMilli(),
            request.origin(),
            !request.then().isEmpty(),
            request.payload(),
            null));
  }

  @Override
  public String toString() {
    return "job " + id + ": " + state + " after " + attempts + " attempts";
  }
}
