package dev.reprise.store.control;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** How queues stand, from running counts. */
@Component
public final class QueueReports {
  /** A queue, with the size of its workers' group. */
  public record Report(String name, Controls controls, int workers) {}

  /**
   * The jobs of one type.
   *
   * @param hold why due jobs would not run
   * @param firstDueAt the earliest time at which a waiting job is due
   */
  public record LaneReport(
      String queue,
      String type,
      Counts counts,
      String breaker,
      @Nullable String hold,
      @Nullable Instant firstDueAt) {}

  /**
   * The waiting jobs of one type whose last attempts failed with one error.
   *
   * @param message that of one of them
   */
  public record RetryError(String type, String error, @Nullable String message, long jobs) {}

  private final Sql sql;

  QueueReports(Database database) {
    sql = database.plannedStatementsOf(QueueReports.class);
  }

  /** The commonest first, among about {@code sample} of the queue's newest waiting jobs. */
  public List<RetryError> retryErrors(String queue, int sample, int limit) {
    return sql.named("retry-errors")
        .param("queue", queue)
        .param("sample", sample)
        .param("limit", limit)
        .query((row, _) ->
            new RetryError(
                row.getString("type"),
                row.getString("error_name"),
                row.getString("message"),
                row.getLong("jobs")))
        .list();
  }

  /**
   * Queues by name, from among these or, with null, from all.
   *
   * @param unlisted whether to include the empty ones that nobody serves or has configured
   */
  public List<Report> page(
      @Nullable List<String> queues, boolean unlisted, String after, int limit) {
    return sql.named("queues")
        .param("unlisted", unlisted)
        .param("queues", queues == null ? null : queues.toArray(String[]::new))
        .param("after", after)
        .param("limit", limit)
        .query((row, _) ->
            new Report(row.getString("name"), Controls.read(row), row.getInt("workers")))
        .list();
  }

  public List<LaneReport> lanes(List<String> queues) {
    return sql.batch("lanes", queues)
        .texts("queues", queue -> queue)
        .query((row, _) ->
            new LaneReport(
                row.getString("queue"),
                row.getString("type"),
                new Counts(
                    row.getLong("waiting"),
                    row.getLong("dispatched"),
                    row.getLong("succeeded"),
                    row.getLong("ignored"),
                    row.getLong("cancelled"),
                    row.getLong("dead")),
                row.getString("breaker"),
                row.getString("hold"),
                Rows.instantOrNull(row, "first_due_at")));
  }

  /** Each queue's activity in so many steps, of a length that the view {@code chart_step} has. */
  public Map<String, List<Activity>> activity(
      List<String> queues, Instant from, Duration step, int steps) {
    Map<String, List<Activity>> series = new LinkedHashMap<>();
    queues.forEach(
        queue -> series.put(queue, new ArrayList<>(Collections.nCopies(steps, Activity.NONE))));
    RowCallbackHandler fill =
        row -> {
          if (row.getInt("slot") < steps) {
            requireNonNull(series.get(row.getString("queue")))
                .set(
                    row.getInt("slot"),
                    new Activity(
                        row.getLong("accepted"),
                        row.getLong("succeeded"),
                        row.getLong("failed"),
                        row.getLong("died"),
                        row.getLong("lateness_max_ms")));
          }
        };
    sql.named("activity")
        .param("queues", queues.toArray(String[]::new))
        .param("from", from.toEpochMilli())
        .param("step", step.toMillis())
        .query(fill);
    return series;
  }
}
