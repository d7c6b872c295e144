package dev.reprise.store.dlq;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the dead jobs that a filter selects. */
@Component
public final class DeadJobs {
  /** A place in the list of deaths. */
  public record Death(long atMicros, long serial) {}

  /** The jobs of one type whose records came from one topic, or from none that is known. */
  public record Count(String queue, String type, @Nullable String originTopic, long jobs) {}

  /** A place in the list of groups, which is by size. */
  public record Rank(long jobs, long cause) {}

  /**
   * The jobs with one cause.
   *
   * @param sample the serial of one of them
   */
  public record Group(Rank rank, Instant firstSeen, Instant lastSeen, long sample) {}

  private final Database database;
  private final Sql sql;
  private final DeadFilters filters;

  DeadJobs(Database database, DeadFilters filters) {
    this.database = database;
    this.filters = filters;
    sql = database.plannedStatementsOf(DeadJobs.class);
  }

  /** The latest deaths first. */
  public List<Death> latest(JobFilter filter, @Nullable Death after, int limit) {
    return filters
        .bind(sql.named("latest"), filter)
        .param("at", after == null ? null : after.atMicros())
        .param("serial", after == null ? null : after.serial())
        .param("limit", limit)
        .query((row, _) -> new Death(row.getLong(1), row.getLong(2)))
        .list();
  }

  /** The largest groups first. */
  public List<Group> groups(JobFilter filter, Rank after, int limit) {
    String statement = DeadFilters.splitsGroups(filter) ? "parts-of-groups" : "whole-groups";
    return filters
        .bind(sql.named(statement), filter)
        .param("afterJobs", after.jobs())
        .param("afterCause", after.cause())
        .param("limit", limit)
        .query((row, _) ->
            new Group(
                new Rank(row.getLong("jobs"), row.getLong("cause")),
                Rows.instant(row, "first_seen"),
                Rows.instant(row, "last_seen"),
                row.getLong("sample")))
        .list();
  }

  public List<Count> count(JobFilter filter) {
    return filters
        .bind(sql.named("count"), filter)
        .query((row, _) ->
            new Count(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)))
        .list();
  }

  /** The snapshot of the present {@link Database#read}. */
  public Snapshot snapshot() {
    return sql.named("snapshot")
        .query((row, _) ->
            new Snapshot(
                Rows.instant(row, "taken_at"), row.getString("next_xid"), row.getString("running")))
        .single();
  }

  /** Those of the jobs that are still dead from a death that the filter's snapshot held. */
  public List<Long> unchanged(JobFilter filter, List<Long> serials) {
    return Snapshot.bind(sql.named("unchanged"), requireNonNull(filter.snapshot()))
        .param("serials", serials.toArray(Long[]::new))
        .query((row, _) -> row.getLong(1))
        .list();
  }

  /** As {@link #unchanged}, and keeps them so until the {@link Database#write} ends. */
  public List<Long> lockUnchanged(JobFilter filter, List<Long> serials) {
    return unchanged(
        filter,
        sql.batch("lock", serials)
            .longs("serials", serial -> serial)
            .query((row, _) -> row.getLong(1)));
  }

  /**
   * Gives the action the jobs' serials, a page at a time, the first accepted first. The action runs
   * outside any transaction, and may be slow. A scan's pages keep their own size.
   */
  public void forEachPage(JobFilter filter, int size, Consumer<List<Long>> action) {
    forEachPageWhile(
        filter,
        size,
        page -> {
          action.accept(page);
          return true;
        });
  }

  /** As {@link #forEachPage}, until the action gives false. */
  public void forEachPageWhile(JobFilter filter, int size, Predicate<List<Long>> action) {
    if (filter.scan() != null) {
      int pages =
          database.read(_ -> filter.bind(sql.named("pages-of-scan")).query(Integer.class).single());
      int number = 0;
      while (number < pages && action.test(page(filter, number, -1, Integer.MAX_VALUE))) {
        number++;
      }
      return;
    }
    List<Long> page = page(filter, -1, size);
    while (!page.isEmpty() && action.test(page)) {
      page = page(filter, page.getLast(), size);
    }
  }

  /** The serials above {@code after}, ascending, read in a transaction of their own. */
  public List<Long> page(JobFilter filter, long after, int limit) {
    return page(filter, null, after, limit);
  }

  private List<Long> page(JobFilter filter, @Nullable Integer scanPage, long after, int limit) {
    return database.read(now -> {
      JdbcClient.StatementSpec page = filters.bind(sql.named("page"), filter);
      sql.named("forbid-sorting").update();
      return page.param("scanPage", scanPage)
          .param("after", after)
          .param("limit", limit)
          .query((row, _) -> row.getLong(1))
          .list();
    });
  }
}
