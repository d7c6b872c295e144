package dev.reprise.api.job;

import dev.reprise.api.http.Bytes;
import dev.reprise.store.search.AttemptLog;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job. The producer's own has only an end.
 *
 * @param result the start of what the handler gave back; null for a viewer
 */
public record AttemptView(
    int number,
    String outcome,
    @Nullable ErrorJson error,
    @Nullable Instant dueAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable String worker,
    @Nullable Bytes result) {

  public static AttemptView of(AttemptLog.Entry attempt, boolean content) {
    return new AttemptView(
        attempt.number(),
        attempt.outcome(),
        ErrorJson.of(attempt.failure(), content),
        attempt.dueAt(),
        attempt.startedAt(),
        attempt.endedAt(),
        attempt.worker(),
        content ? Bytes.of(attempt.result()) : null);
  }
}
