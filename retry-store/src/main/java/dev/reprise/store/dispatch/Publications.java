package dev.reprise.store.dispatch;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.Progress;
import dev.reprise.wire.internal.Tier;
import java.util.List;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** Where in Kafka the jobs are whose outcomes are slow to come. */
@Component
public final class Publications {

  /**
   * A job's place on its tier topic.
   *
   * @param topic tells the topic from an earlier one of the same name
   */
  public record Mark(Progress job, long topic, int partition, long offset) {}

  /** The marked jobs of one lane within a range of offsets of one partition. */
  public record OffsetRange(int lane, Tier tier, long topic, int partition, long first, long last) {
    public OffsetRange upTo(long offset) {
      return new OffsetRange(lane, tier, topic, partition, first, Math.min(last, offset));
    }
  }

  private final Database database;
  private final Sql sql;

  Publications(Database database) {
    this.database = database;
    sql = database.statementsOf(Publications.class);
  }

  /** Records the places, which frees the jobs from their lease. Passes over jobs that moved on. */
  public void mark(List<Mark> marks) {
    database.write(now ->
        sql.batch("mark", marks)
            .longs("serials", mark -> mark.job().serial())
            .ints("turns", mark -> mark.job().turn())
            .ints("claims", mark -> mark.job().claim())
            .ints("partitions", Mark::partition)
            .longs("offsets", Mark::offset)
            .longs("topics", Mark::topic)
            .update());
  }

  public List<OffsetRange> ranges() {
    RowMapper<OffsetRange> range =
        (row, _) ->
            new OffsetRange(
                row.getInt(1),
                Progress.tier(row.getInt(2)),
                row.getLong(3),
                row.getInt(4),
                row.getLong(5),
                row.getLong(6));
    return database.write(now -> sql.named("ranges").query(range).list());
  }

  /** Makes the jobs that are still in the range wait again, and gives their number. */
  public int withdraw(OffsetRange lost) {
    return database.write(now ->
        sql.named("withdraw")
            .param("lane", lost.lane())
            .param("tier", Progress.stored(lost.tier()))
            .param("topic", lost.topic())
            .param("partition", lost.partition())
            .param("first", lost.first())
            .param("last", lost.last())
            .update());
  }
}
