package dev.reprise.store.replay;

import static java.util.stream.Collectors.toMap;

import dev.reprise.store.Sql;
import dev.reprise.store.job.Progress;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** One lane's part of a bulk replay, for the length of one step. */
final class LaneFeed {
  /** The jobs in one row of a selection. */
  static final int PAGE = 1000;

  private final Sql sql;
  private final long replay;
  private final int lane;
  private final String queue;
  private final int jobs;
  private int taken;
  private Pace pace;
  private List<Long> untried;
  private int room;
  private boolean changed;
  private List<Map.Entry<Long, Integer>> restOfPage = List.of();

  LaneFeed(Sql sql, ResultSet row) throws SQLException {
    this.sql = sql;
    replay = row.getLong("replay");
    lane = row.getInt("lane");
    queue = row.getString("queue");
    jobs = row.getInt("jobs");
    taken = row.getInt("taken");
    pace = new Pace(row.getDouble("pace"), row.getInt("backlog"));
    untried = new ArrayList<>(List.of((Long[]) row.getArray("untried").getArray()));
  }

  /** Looks at the jobs that had made no attempt, and gives where they now stand. */
  Standings observe(Watch watch, double seconds, ToIntFunction<String> slots) {
    Standings standings = watch.look(untried);
    changed = !untried.isEmpty();
    untried = standings.of(Standing.DUE, Standing.SENT);
    int due = standings.count(Standing.DUE);
    pace =
        pace.after(
            seconds,
            standings.count(Standing.RETRYING, Standing.SUCCEEDED, Standing.DEAD, Standing.GONE));
    room = pace.room(due, untried.size(), slots.applyAsInt(queue));
    pace = pace.withBacklog(due);
    return standings;
  }

  boolean isDone() {
    return taken == jobs;
  }

  int room() {
    return isDone() ? 0 : room;
  }

  /**
   * The turns, by serial, of the selection's next jobs: at least one, and at most {@code limit}.
   */
  Map<Long, Integer> take(int limit) {
    if (restOfPage.isEmpty()) {
      restOfPage =
          sql.named("page")
              .param("replay", replay)
              .param("lane", lane)
              .param("number", taken / PAGE)
              .param("from", taken % PAGE + 1)
              .query((row, _) -> Map.entry(row.getLong(1), row.getInt(2)))
              .list();
    }
    List<Map.Entry<Long, Integer>> next = restOfPage.subList(0, Math.min(limit, restOfPage.size()));
    restOfPage = restOfPage.subList(next.size(), restOfPage.size());
    taken += next.size();
    changed = true;
    return next.stream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  void started(List<Progress> replayed) {
    replayed.forEach(job -> untried.add(job.serial()));
    room -= replayed.size();
    pace = pace.withBacklog(pace.backlog() + replayed.size());
  }

  void save() {
    if (changed) {
      sql.named("save-lane")
          .param("replay", replay)
          .param("lane", lane)
          .param("taken", taken)
          .param("pace", pace.perSecond())
          .param("backlog", pace.backlog())
          .param("untried", untried.toArray(Long[]::new))
          .update();
    }
  }
}
