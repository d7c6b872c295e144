package dev.reprise.store.search;

import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import dev.reprise.wire.internal.TracePatterns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads a job's history. */
@Component
public final class AttemptLog {
  /** One attempt. The producer's own has only an end. */
  public record Entry(
      long serial,
      int number,
      String outcome,
      @Nullable Instant dueAt,
      @Nullable Instant startedAt,
      @Nullable Instant endedAt,
      @Nullable String worker,
      @Nullable Failure failure,
      byte @Nullable [] result) {}

  private final Sql sql;

  AttemptLog(Database database) {
    sql = database.statementsOf(AttemptLog.class);
  }

  /** Up to {@code limit} attempts with numbers above {@code after}, oldest first. */
  public List<Entry> page(long serial, long after, int limit) {
    return sql.named("page")
        .param("serial", serial)
        .param("after", after)
        .param("limit", limit)
        .query((row, _) -> read(row))
        .list();
  }

  /** The jobs' attempts by serial and number, from after this one or, with null, from the first. */
  public List<Entry> page(List<Long> serials, @Nullable Entry after, int limit) {
    long from = after == null ? -1 : after.serial();
    return sql.named("of-jobs")
        .param("serials", serials.stream().filter(serial -> serial >= from).toArray(Long[]::new))
        .param("serial", from)
        .param("after", after == null ? 0 : after.number())
        .param("limit", limit)
        .query((row, _) -> read(row))
        .list();
  }

  private static Entry read(ResultSet row) throws SQLException {
    return new Entry(
        row.getLong("serial"),
        row.getInt("number"),
        row.getString("outcome"),
        Rows.instantOrNull(row, "due_at"),
        Rows.instantOrNull(row, "started_at"),
        Rows.instantOrNull(row, "ended_at"),
        row.getString("worker"),
        failure(row),
        row.getBytes("result"));
  }

  private static @Nullable Failure failure(ResultSet row) throws SQLException {
    String name = row.getString("error_name");
    if (name == null) {
      return null;
    }
    String message = row.getString("error_message");
    String stored = row.getString("trace");
    String trace = stored == null ? null : TracePatterns.fill(stored, message);
    return new Failure(name, List.of(), message, trace, Failure.Verdict.RETRYABLE, null, null);
  }
}
