package dev.reprise.store.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.TracePatterns;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Appends attempts. Repeated stack traces are stored once, and only so many for one job. */
@Component
public final class History {
  /** A long history keeps the traces of its first and its latest attempts. */
  private static final int FIRST_TRACES = 5;

  private static final int LATEST_TRACES = 20;

  private final Sql sql;

  History(Database database) {
    sql = database.transactionalStatementsOf(History.class);
  }

  public void append(List<AttemptRecord> attempts, Instant now) {
    // Sorted, so that two transactions never wait for each other's traces.
    Map<Long, String> traces = new TreeMap<>();
    long day = Duration.between(Instant.EPOCH, now).toDays();
    sql.copy(
        "append",
        attempts,
        (attempt, row) -> {
          Failure failure = attempt.failure();
          row.bigint(attempt.serial())
              .integer(attempt.number())
              .text(attempt.outcome())
              .time(attempt.dueAt())
              .time(attempt.startedAt())
              .time(attempt.endedAt())
              .text(attempt.worker())
              .text(failure == null ? null : failure.name())
              .text(failure == null ? null : failure.message())
              .bigintOrNull(collectTrace(failure, day, traces))
              .bytes(kept(attempt.result()));
        });
    sql.batch("store-traces", List.copyOf(traces.entrySet()))
        .longs("ids", Map.Entry::getKey)
        .texts("texts", Map.Entry::getValue)
        .update();
    List<AttemptRecord> late =
        attempts.stream().filter(a -> a.number() > FIRST_TRACES + LATEST_TRACES).toList();
    sql.batch("drop-traces", late)
        .longs("serials", AttemptRecord::serial)
        .ints("numbers", attempt -> attempt.number() - LATEST_TRACES)
        .update();
  }

  /**
   * Gives the trace's id. The day is part of it, so that no attempt can come to refer to an old
   * trace just as retention deletes it.
   */
  private static @Nullable Long collectTrace(
      @Nullable Failure failure, long day, Map<Long, String> traces) {
    if (failure == null || failure.stackTrace() == null) {
      return null;
    }
    String trace = TracePatterns.of(failure.stackTrace(), failure.message());
    byte[] bytes = trace.getBytes(UTF_8);
    var high = new CRC32C();
    var low = new CRC32();
    high.update(bytes);
    low.update(bytes);
    long id = ((high.getValue() << 32) | low.getValue()) + day;
    traces.putIfAbsent(id, trace);
    return id;
  }

  private static byte @Nullable [] kept(byte @Nullable [] result) {
    return result == null || result.length <= Outcome.MAX_KEPT_RESULT
        ? result
        : Arrays.copyOf(result, Outcome.MAX_KEPT_RESULT);
  }
}
