package dev.reprise.store.replay;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bulk replay and how far it has come.
 *
 * @param filter as its author gave it, in JSON
 * @param queues those that hold its jobs
 * @param state {@code running}, {@code paused}, {@code cancelled} or {@code completed}
 * @param waitingFor what kept its last step from replaying any job
 * @param lastRefusal why the last refused job stayed dead
 * @param error with {@code cause}, what the jobs died of, if the filter names a group
 */
public record BulkReplay(
    long id,
    Instant createdAt,
    String createdBy,
    String filter,
    List<String> queues,
    Throttle throttle,
    String state,
    boolean pausedItself,
    @Nullable String waitingFor,
    @Nullable Instant endedAt,
    Counts counts,
    @Nullable String lastRefusal,
    @Nullable String error,
    @Nullable String cause) {
  /**
   * How gently jobs are replayed.
   *
   * @param ratePerSecond null for as fast as workers take them
   * @param autoPause whether to pause when most of them fail again
   */
  public record Throttle(@Nullable Double ratePerSecond, boolean autoPause) {}

  /**
   * What became of the jobs.
   *
   * @param skipped those that were replayed or discarded by someone else first
   * @param refused those that could not run even with the edit, and stay dead
   * @param failedAgain the replayed whose first attempt failed
   * @param unfinished the replayed that are waiting or dispatched
   */
  public record Counts(
      long matched,
      long replayed,
      long skipped,
      long refused,
      long failedAgain,
      long succeeded,
      long diedAgain,
      long unfinished) {}
}
