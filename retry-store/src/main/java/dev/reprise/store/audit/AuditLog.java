package dev.reprise.store.audit;

import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Appends to the audit log, and reads it. */
@Component
public final class AuditLog {
  private static final int EXPIRED_AT_ONCE = 10_000;

  /**
   * Something that someone did.
   *
   * @param queue null if it was not confined to one
   * @param detail JSON
   */
  public record Action(
      String actor,
      String action,
      @Nullable String queue,
      @Nullable String target,
      @Nullable String detail) {}

  /** An action with its place in the log. */
  public record Entry(long id, Instant at, Action action) {}

  private final Sql sql;
  private final Sql withAction;

  AuditLog(Database database) {
    sql = database.statementsOf(AuditLog.class);
    withAction = database.transactionalStatementsOf(AuditLog.class);
  }

  public void append(Action action) {
    withAction.named("append").paramSource(action).update();
  }

  /** The newest entries below an id, of these queues or, with null, of everything. */
  public List<Entry> page(@Nullable List<String> queues, long before, int limit) {
    return sql.named(queues == null ? "page" : "page-of-queues")
        .param("queues", queues == null ? null : queues.toArray(String[]::new))
        .param("before", before)
        .param("limit", limit)
        .query((row, _) ->
            new Entry(
                row.getLong("id"),
                Rows.instant(row, "at"),
                new Action(
                    row.getString("actor"),
                    row.getString("action"),
                    row.getString("queue"),
                    row.getString("target"),
                    row.getString("detail"))))
        .list();
  }

  public void expire(Duration retention) {
    int deleted;
    do {
      deleted =
          sql.named("expire")
              .param("seconds", retention.toSeconds())
              .param("limit", EXPIRED_AT_ONCE)
              .update();
    } while (deleted == EXPIRED_AT_ONCE);
  }
}
