package dev.reprise.store.upkeep;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** Keeps and reads the figures for charts and metrics. None of this reads the jobs' tables. */
@Component
public final class Statistics {

  /** What one scheduler has seen in a queue since it last said so. */
  public record Activity(
      String queue, long accepted, long succeeded, long failed, long died, long latenessMillis) {}

  /** A queue's present numbers of jobs. The held are among the waiting. */
  public record Levels(
      String queue,
      int workers,
      boolean paused,
      long waiting,
      long dispatched,
      long dead,
      long heldPaused,
      long heldNoWorker,
      long heldBreaker,
      long heldLimited,
      long heldBehind,
      long openBreakers) {}

  /** The age of the oldest snapshot in the database, which keeps vacuum from its work. */
  public record Snapshot(double seconds, long transactions) {}

  private final Database database;
  private final Sql sql;

  Statistics(Database database) {
    this.database = database;
    sql = database.statementsOf(Statistics.class);
  }

  /** Merges the count rows that their writers have left, unless another scheduler is doing so. */
  public void foldCounts() {
    database.write(now -> {
      if (!sql.named("try-lock").query(Boolean.class).single()) {
        return 0;
      }
      sql.named("fold-lanes").update();
      List<Long> emptied =
          sql.named("fold-causes").query(Long.class).list().stream()
              .filter(Objects::nonNull)
              .toList();
      return sql.batch("drop-causes", emptied).longs("causes", cause -> cause).update();
    });
  }

  /** Adds to the present steps. Give queues in order of name, or two writers could deadlock. */
  public void add(List<Activity> activity) {
    sql.batch("add-activity", activity)
        .texts("queues", Activity::queue)
        .longs("accepted", Activity::accepted)
        .longs("succeeded", Activity::succeeded)
        .longs("failed", Activity::failed)
        .longs("died", Activity::died)
        .longs("lateness", Activity::latenessMillis)
        .update();
  }

  public void expireActivity() {
    sql.named("expire-activity").update();
  }

  public List<Levels> levels() {
    return sql.named("levels").query(Levels.class).list();
  }

  public Snapshot oldestSnapshot() {
    return sql.named("oldest-snapshot").query(Snapshot.class).single();
  }
}
