package dev.reprise.store.job;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Deletes ended jobs for good. */
@Component
public final class Deletions {
  private final Sql sql;

  Deletions(Database database) {
    sql = database.transactionalStatementsOf(Deletions.class);
  }

  /** Deletes those of the jobs that are dead, and gives their number. */
  public int discard(List<Long> serials) {
    return deleteStateless(
        sql.batch("discard", serials)
            .longs("serials", serial -> serial)
            .query((row, _) -> row.getLong(1)));
  }

  /** Deletes up to {@code limit} finished jobs that ended in the period, and gives the last end. */
  public Optional<Instant> expireFinished(Instant from, Instant before, int limit) {
    return expire("expire-finished", from, before, limit);
  }

  /** Like {@link #expireFinished}, for dead jobs. */
  public Optional<Instant> expireDead(Instant from, Instant before, int limit) {
    return expire("expire-dead", from, before, limit);
  }

  /** Deletes the unused among some traces from this id on, and gives the last id looked at. */
  public Optional<Long> sweepTraces(long after, int limit) {
    return sql.named("sweep-traces")
        .param("after", after)
        .param("limit", limit)
        .query(Long.class)
        .optional();
  }

  private Optional<Instant> expire(String statement, Instant from, Instant before, int limit) {
    record Expired(long serial, Instant endedAt) {}
    List<Expired> expired =
        sql.named(statement)
            .param("from", from.atOffset(ZoneOffset.UTC))
            .param("before", before.atOffset(ZoneOffset.UTC))
            .param("limit", limit)
            .query((row, _) ->
                new Expired(row.getLong(1), row.getObject(2, OffsetDateTime.class).toInstant()))
            .list();
    deleteStateless(expired.stream().map(Expired::serial).toList());
    return expired.stream().map(Expired::endedAt).max(Comparator.naturalOrder());
  }

  /** Deletes jobs whose state has been deleted in this transaction, and gives their number. */
  public int deleteStateless(List<Long> serials) {
    return sql
        .batch("delete-stateless", serials)
        .longs("serials", serial -> serial)
        .query((row, _) -> row.getInt(1))
        .stream()
        .findFirst()
        .orElse(0);
  }
}
