package dev.reprise.api.dlq;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.reprise.api.access.Caller;
import dev.reprise.api.job.Filter;
import dev.reprise.store.replay.BulkReplay;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bulk replay and its progress.
 *
 * @param state {@code running}, {@code paused}, {@code cancelled} or {@code completed}
 * @param pausedItself whether it is paused because most of its jobs were failing again
 * @param waitingFor why it is running and makes no progress, such as a schema registry that is down
 * @param remaining the selected jobs that it has not come to
 * @param lastRefusal why the last refused job stayed dead; null for a viewer
 * @param error the name of the error, if the filter names a group
 * @param cause that group's message; null for a viewer
 */
public record ReplayView(
    long id,
    String state,
    boolean pausedItself,
    @Nullable String waitingFor,
    @JsonUnwrapped BulkReplay.Counts counts,
    long remaining,
    @Nullable String lastRefusal,
    @JsonUnwrapped BulkReplay.Throttle throttle,
    @JsonRawValue @io.swagger.v3.oas.annotations.media.Schema(implementation = Filter.class)
        String filter,
    @Nullable String error,
    @Nullable String cause,
    List<String> queues,
    String createdBy,
    Instant createdAt,
    @Nullable Instant endedAt) {
  static ReplayView of(BulkReplay replay, Caller caller) {
    BulkReplay.Counts counts = replay.counts();
    boolean content = replay.queues().stream().allMatch(caller::seesContent);
    return new ReplayView(
        replay.id(),
        replay.state(),
        replay.pausedItself(),
        replay.state().equals("running") ? replay.waitingFor() : null,
        counts,
        counts.matched() - counts.replayed() - counts.skipped() - counts.refused(),
        content ? replay.lastRefusal() : null,
        replay.throttle(),
        replay.filter(),
        replay.error(),
        content ? replay.cause() : null,
        replay.queues(),
        replay.createdBy(),
        replay.createdAt(),
        replay.endedAt());
  }

  /** What an operator can change, for the entity tag. */
  Object version() {
    return List.of(state, throttle);
  }
}
