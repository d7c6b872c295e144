package dev.reprise.store.action;

import static java.util.stream.Collectors.groupingBy;

import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What operators did to each job. The entries are deleted with their job. */
@Component
public final class JobActionLog {
  /** What was done. */
  public enum Kind {
    CANCELLED,
    RUN_NOW,
    REPLAYED,
    EDITED_AND_REPLAYED
  }

  /**
   * One action on one job.
   *
   * @param action a {@link Kind}, such as {@code run-now}
   * @param replay the bulk replay that it was part of
   */
  public record JobAction(Instant at, String action, String actor, @Nullable Long replay) {}

  private final Sql sql;
  private final Sql withAction;

  JobActionLog(Database database) {
    sql = database.statementsOf(JobActionLog.class);
    withAction = database.transactionalStatementsOf(JobActionLog.class);
  }

  public void append(List<Long> serials, Kind kind, String actor, @Nullable Long replay) {
    withAction
        .batch("append", serials)
        .longs("serials", serial -> serial)
        .param("action", kind.name().toLowerCase(Locale.ROOT).replace('_', '-'))
        .param("actor", actor)
        .param("replay", replay)
        .update();
  }

  /** Oldest first, by serial. A job with none is left out. */
  public Map<Long, List<JobAction>> of(List<Long> serials) {
    return sql
        .batch("of-jobs", serials)
        .longs("serials", serial -> serial)
        .query((row, _) ->
            Map.entry(
                row.getLong("serial"),
                new JobAction(
                    Rows.instant(row, "at"),
                    row.getString("action"),
                    row.getString("actor"),
                    row.getObject("replay", Long.class))))
        .stream()
        .collect(
            groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }
}
