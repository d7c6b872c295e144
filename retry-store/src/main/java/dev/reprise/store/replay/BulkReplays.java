package dev.reprise.store.replay;

import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import dev.reprise.store.dlq.DeadFilters;
import dev.reprise.store.job.HeaderBytes;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.search.JobFilter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Starts, steers and reads bulk replays. Make changes within {@link Database#write}. */
@Component
public final class BulkReplays {
  /**
   * What to replay, and how.
   *
   * @param shownFilter the filter in JSON
   * @param edit has no value and no whole list of headers
   * @param allowedQueues where mended jobs may move; null for anywhere
   */
  public record Order(
      String author,
      JobFilter filter,
      String shownFilter,
      Edit edit,
      BulkReplay.Throttle throttle,
      @Nullable List<String> allowedQueues) {}

  private final Sql sql;
  private final DeadFilters filters;

  BulkReplays(Database database, DeadFilters filters) {
    sql = database.statementsOf(BulkReplays.class);
    this.filters = filters;
  }

  /** Selects the jobs that are dead now, and gives the replay's id. */
  public long start(Order order) {
    sql.named("expire").update();
    FieldEdit fields = order.edit().fields();
    List<String> allowed = order.allowedQueues();
    long id =
        sql.named("create")
            .param("author", order.author())
            .param("filter", order.shownFilter())
            .param("allowed", allowed == null ? null : allowed.toArray(String[]::new))
            .param("removeHeaders", order.edit().removeHeaders().toArray(String[]::new))
            .param("setHeaders", HeaderBytes.encode(order.edit().setHeaders()))
            .param("policyName", order.edit().policyName())
            .param("policy", order.edit().policy().encode())
            .param("fields", fields == null ? null : fields.encode())
            .param("rate", order.throttle().ratePerSecond())
            .param("autoPause", order.throttle().autoPause())
            .query(Long.class)
            .single();
    filters
        .bind(sql.named("select"), order.filter())
        .param("replay", id)
        .param("page", LaneFeed.PAGE)
        .update();
    return id;
  }

  public void nameCause(long id, @Nullable String error, @Nullable String pattern) {
    sql.named("name-cause")
        .param("id", id)
        .param("error", error)
        .param("pattern", pattern)
        .update();
  }

  /** The replay, which nobody else changes until the transaction ends. */
  public BulkReplay lock(long id) {
    sql.named("lock").param("id", id).query().listOfRows();
    return find(id).orElseThrow();
  }

  public Optional<BulkReplay> find(long id) {
    return sql.named("find").param("id", id).query((row, _) -> read(row)).optional();
  }

  /** The replay, if {@link #page} would list it. */
  public Optional<BulkReplay> find(long id, @Nullable List<String> queues, String author) {
    return page(queues, author, id + 1, 1).stream().filter(replay -> replay.id() == id).findFirst();
  }

  /**
   * Newest first.
   *
   * @param queues if given, only the author's own replays and those wholly within these queues
   */
  public List<BulkReplay> page(
      @Nullable List<String> queues, String author, long before, int limit) {
    return sql.named("page")
        .param("queues", queues == null ? null : queues.toArray(String[]::new))
        .param("author", author)
        .param("before", before)
        .param("limit", limit)
        .query((row, _) -> read(row))
        .list();
  }

  /** Like the other changes, gives false if the replay has ended. */
  public boolean pause(long id) {
    return sql.named("pause").param("id", id).update() == 1;
  }

  public boolean resume(long id, BulkReplay.Throttle throttle) {
    return set("resume", id, throttle);
  }

  public boolean pace(long id, BulkReplay.Throttle throttle) {
    return set("pace", id, throttle);
  }

  private boolean set(String statement, long id, BulkReplay.Throttle throttle) {
    return sql.named(statement)
            .param("id", id)
            .param("rate", throttle.ratePerSecond())
            .param("autoPause", throttle.autoPause())
            .update()
        == 1;
  }

  /** The jobs already replayed carry on, and the rest stay dead. */
  public boolean cancel(long id) {
    boolean cancelled = sql.named("cancel").param("id", id).update() == 1;
    sql.named("drop-selection").param("id", id).update();
    return cancelled;
  }

  private static BulkReplay read(ResultSet row) throws SQLException {
    return new BulkReplay(
        row.getLong("id"),
        Rows.instant(row, "created_at"),
        row.getString("created_by"),
        row.getString("filter"),
        Jobs.list(row.getArray("queues")),
        new BulkReplay.Throttle(
            row.getObject("rate_per_second", Double.class), row.getBoolean("auto_pause")),
        row.getString("state"),
        row.getBoolean("paused_itself"),
        row.getString("waiting_for"),
        Rows.instantOrNull(row, "ended_at"),
        new BulkReplay.Counts(
            row.getLong("matched"),
            row.getLong("replayed"),
            row.getLong("skipped"),
            row.getLong("refused"),
            row.getLong("failed_again"),
            row.getLong("succeeded"),
            row.getLong("died_again"),
            row.getLong("unfinished")),
        row.getString("last_refusal"),
        row.getString("error_name"),
        row.getString("pattern"));
  }
}
