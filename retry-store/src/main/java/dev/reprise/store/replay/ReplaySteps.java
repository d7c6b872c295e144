package dev.reprise.store.replay;

import dev.reprise.content.registry.RegistryUnavailableException;
import dev.reprise.policy.Failure;
import dev.reprise.policy.PolicyText;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.store.job.HeaderBytes;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.job.Progress;
import dev.reprise.wire.internal.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Moves bulk replays on. A step is one transaction that holds its replay's row, so any scheduler
 * can take it, and one that is cut short leaves no trace.
 */
@Component
public final class ReplaySteps {
  /** Bounds a step, for which a pause has to wait. */
  private static final Duration MAX_STEP = Duration.ofMillis(250);

  /** After a stall, a replay makes up for this much of its rate and no more. */
  private static final double CATCH_UP_SECONDS = 1;

  /** Pages of long-lived jobs to look at in a step. A replay that is not running steps seldom. */
  private static final int WATCHED_WHILE_RUNNING = 2;

  private static final int WATCHED_OTHERWISE = 10;

  /** What a step did that a scheduler acts on. */
  public enum Step {
    NOTHING,
    REPLAYED_JOBS,
    PAUSED_ITSELF
  }

  /** A replay as a step finds it, {@code seconds} after the last. */
  private record Locked(
      long id,
      String author,
      boolean running,
      boolean autoPause,
      double seconds,
      double credit,
      RecentAttempts recent,
      Edit edit,
      Predicate<String> mayUse) {}

  private final Database database;
  private final Sql sql;
  private final Replays replays;
  private final Watch watch;
  private final JobActionLog actions;

  ReplaySteps(Database database, Replays replays, Watch watch, JobActionLog actions) {
    this.actions = actions;
    this.database = database;
    this.replays = replays;
    this.watch = watch;
    sql = database.statementsOf(ReplaySteps.class);
  }

  /** The replays that are running and, now and then, those whose jobs have not all ended. */
  public List<Long> active() {
    return sql.named("active").query((row, _) -> row.getLong(1)).list();
  }

  /**
   * Takes the replay's next step, if it is time.
   *
   * @param slots how many attempts a queue's workers can run at once
   */
  public Step step(long id, ToIntFunction<String> slots) {
    try {
      return step(id, slots, null);
    } catch (RegistryUnavailableException e) {
      // That step was rolled back, so its jobs are neither replayed nor refused.
      return step(id, slots, e.getMessage());
    }
  }

  /** With something to wait for, a step only looks at the jobs that are already replayed. */
  private Step step(long id, ToIntFunction<String> slots, @Nullable String waitingFor) {
    return database.write(now ->
        sql.named("lock")
            .param("id", id)
            .query((row, _) -> locked(row))
            .optional()
            .map(replay -> step(replay, slots, waitingFor, now))
            .orElse(Step.NOTHING));
  }

  private Step step(
      Locked replay, ToIntFunction<String> slots, @Nullable String waitingFor, Instant now) {
    List<LaneFeed> lanes =
        sql.named("lanes")
            .param("id", replay.id())
            .query((row, _) -> new LaneFeed(sql, row))
            .list();
    var tally = new StepCounts();
    observe(replay, lanes, slots, tally);
    RecentAttempts recent = replay.recent().plus(tally.tried, tally.failed);
    boolean pause = replay.running() && replay.autoPause() && recent.mostlyFailed();
    if (replay.running() && !pause && waitingFor == null) {
      feed(replay, lanes, tally, now);
    }
    lanes.forEach(LaneFeed::save);
    sql.named("save")
        .param("id", replay.id())
        .param("replayed", tally.replayed)
        .param("skipped", tally.skipped)
        .param("refused", tally.refused)
        .param("lastRefusal", Text.boundedOrNull(tally.lastRefusal, Failure.MAX_MESSAGE))
        .param("waitingFor", waitingFor)
        .param("failed", tally.failed)
        .param("succeeded", tally.succeeded)
        .param("died", tally.died)
        .param("ended", tally.ended)
        .param("credit", replay.credit() - tally.replayed)
        .param("recentAttempts", recent.attempts())
        .param("recentFailures", recent.failures())
        .update();
    if (pause) {
      sql.named("pause").param("id", replay.id()).update();
      return Step.PAUSED_ITSELF;
    }
    if (replay.running() && lanes.stream().allMatch(LaneFeed::isDone)) {
      sql.named("complete").param("id", replay.id()).update();
    }
    return tally.replayed > 0 ? Step.REPLAYED_JOBS : Step.NOTHING;
  }

  private void observe(
      Locked replay, List<LaneFeed> lanes, ToIntFunction<String> slots, StepCounts tally) {
    int pages = replay.running() ? WATCHED_WHILE_RUNNING : WATCHED_OTHERWISE;
    Standings watched = watch.look(watch.take(replay.id(), pages));
    tally.sawEndings(watched);
    List<Long> lasting = watched.of(Standing.DUE, Standing.SENT, Standing.HELD, Standing.RETRYING);
    for (LaneFeed lane : lanes) {
      Standings untried = lane.observe(watch, replay.seconds(), slots);
      tally.sawFirstAttempts(untried);
      lasting.addAll(untried.of(Standing.HELD, Standing.RETRYING));
    }
    watch.add(replay.id(), lasting);
  }

  /** The lanes take turns, from a different one each time, until none has room. */
  private void feed(Locked replay, List<LaneFeed> lanes, StepCounts tally, Instant now) {
    long end = System.nanoTime() + MAX_STEP.toNanos();
    Reviser reviser = replays.reviser(replay.edit(), replay.mayUse(), now);
    List<LaneFeed> shuffled = new ArrayList<>(lanes);
    Collections.shuffle(shuffled);
    Deque<LaneFeed> turns = new ArrayDeque<>(shuffled);
    while (!turns.isEmpty() && System.nanoTime() - end < 0) {
      LaneFeed lane = turns.remove();
      int limit = (int) Math.min(lane.room(), replay.credit() - tally.replayed);
      if (limit > 0) {
        Map<Long, Integer> jobs = lane.take(limit);
        Replays.Result result = replays.replayDead(jobs, reviser);
        tally.took(jobs.size(), result);
        lane.started(result.replayed());
        actions.append(
            result.replayed().stream().map(Progress::serial).toList(),
            replay.edit().kind(),
            replay.author(),
            replay.id());
        turns.add(lane);
      }
    }
  }

  private static Locked locked(ResultSet row) throws SQLException {
    double seconds = row.getDouble("seconds");
    Double rate = row.getObject("rate_per_second", Double.class);
    double credit =
        rate == null
            ? Integer.MAX_VALUE
            : Math.min(row.getDouble("credit") + rate * seconds, 1 + rate * CATCH_UP_SECONDS);
    java.sql.Array allowed = row.getArray("allowed_queues");
    String fields = row.getString("field_edit");
    return new Locked(
        row.getLong("id"),
        row.getString("created_by"),
        row.getString("state").equals("running"),
        row.getBoolean("auto_pause"),
        seconds,
        credit,
        new RecentAttempts(row.getDouble("recent_attempts"), row.getDouble("recent_failures")),
        new Edit(
            null,
            fields == null ? null : FieldEdit.decode(fields),
            null,
            Jobs.list(row.getArray("remove_headers")),
            HeaderBytes.decode(row.getBytes("set_headers")),
            row.getString("policy_name"),
            PolicyText.decode(row.getString("policy"))),
        allowed == null ? queue -> true : Jobs.list(allowed)::contains);
  }
}
