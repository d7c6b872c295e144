package dev.reprise.store.job;

import dev.reprise.wire.internal.Tier;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an unfinished job stands. Times are milliseconds since the epoch.
 *
 * @param turn rises whenever the job's earlier dispatches become void
 * @param attemptsBefore the attempts made before the last replay, which the policy does not count
 * @param size the payload's bytes
 * @param claim the lease of the scheduler that holds the job, or null if none does
 * @param suspicion what the worker that last returned the job said of its part in a crash
 */
public record Progress(
    long serial,
    int lane,
    int turn,
    int attempts,
    int attemptsBefore,
    long dueAt,
    Tier tier,
    @Nullable Long deadline,
    int size,
    boolean cancelled,
    @Nullable Integer claim,
    int suspicion) {

  private static final List<Tier> TIERS = List.of(Tier.values());

  /** A job that is under no suspicion. */
  public Progress(
      long serial,
      int lane,
      int turn,
      int attempts,
      int attemptsBefore,
      long dueAt,
      Tier tier,
      @Nullable Long deadline,
      int size,
      boolean cancelled,
      @Nullable Integer claim) {
    this(
        serial,
        lane,
        turn,
        attempts,
        attemptsBefore,
        dueAt,
        tier,
        deadline,
        size,
        cancelled,
        claim,
        0);
  }

  /** Reads a row that starts with the columns of {@code pending} in the order above. */
  public static Progress read(ResultSet row, int number) throws SQLException {
    return new Progress(
        row.getLong(1),
        row.getInt(2),
        row.getInt(3),
        row.getInt(4),
        row.getInt(5),
        row.getLong(6),
        tier(row.getInt(7)),
        row.getObject(8, Long.class),
        row.getInt(9),
        row.getBoolean(10),
        row.getObject(11, Integer.class),
        row.getInt(12));
  }

  /** The tier that the column {@code tier} stands for. */
  public static Tier tier(int stored) {
    return TIERS.get(stored);
  }

  public static int stored(Tier tier) {
    return TIERS.indexOf(tier);
  }

  /** The end of a wait, rounded up so that no job is early. */
  public static long dueAfter(Instant now, Duration wait) {
    return now.plus(wait).plusNanos(wait.isZero() ? 0 : 999_999).toEpochMilli();
  }

  /** The next turn, waiting. */
  public Progress next(int attemptsMade, long due, Tier nextTier) {
    return with(turn + 1, attemptsMade, due, nextTier, null, 0);
  }

  /** The next turn, waiting as before, because a worker has handed the job back. */
  public Progress returned(int suspected) {
    return with(turn + 1, attempts, dueAt, tier, null, Math.max(suspicion, suspected));
  }

  /** The same turn, after a failed attempt whose retry the worker will run itself. */
  public Progress keptUntil(long due) {
    return with(turn, attempts + 1, due, tier, claim, 0);
  }

  public Progress claimedBy(int lease) {
    return with(turn, attempts, dueAt, tier, lease, suspicion);
  }

  private Progress with(
      int newTurn, int made, long due, Tier newTier, @Nullable Integer lease, int suspected) {
    return new Progress(
        serial,
        lane,
        newTurn,
        made,
        attemptsBefore,
        due,
        newTier,
        deadline,
        size,
        cancelled,
        lease,
        suspected);
  }
}
