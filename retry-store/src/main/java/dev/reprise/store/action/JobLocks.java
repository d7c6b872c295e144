package dev.reprise.store.action;

import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Keeps jobs as they are until the {@link Database#write} ends. */
@Component
public final class JobLocks {
  /** What differs after each attempt of a job, and after each action on it. */
  public record Version(
      String state, int attempts, @Nullable Instant dueAt, @Nullable Instant endedAt) {}

  private final Sql sql;

  JobLocks(Database database) {
    sql = database.transactionalStatementsOf(JobLocks.class);
  }

  /** Empty if the job is gone. */
  public Optional<Version> lock(long serial) {
    sql.named("lock").param("serial", serial).query().listOfRows();
    return sql.named("version")
        .param("serial", serial)
        .query((row, _) ->
            new Version(
                row.getString("state"),
                row.getInt("attempts"),
                Rows.instantOrNull(row, "due_at"),
                Rows.instantOrNull(row, "ended_at")))
        .optional();
  }

  /** Those of the jobs that are waiting or dispatched in these queues or, with null, in any. */
  public List<Long> lockUnfinished(List<Long> serials, @Nullable List<String> queues) {
    return sql.batch("lock-unfinished", serials)
        .longs("serials", serial -> serial)
        .param("queues", queues == null ? null : queues.toArray(String[]::new))
        .query((row, _) -> row.getLong(1));
  }
}
