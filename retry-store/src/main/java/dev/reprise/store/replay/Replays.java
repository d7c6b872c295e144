package dev.reprise.store.replay;

import static java.util.Objects.requireNonNull;

import dev.reprise.content.Contents;
import dev.reprise.content.FieldEditor;
import dev.reprise.internal.deadletter.DeadLetter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.replay.Reviser.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes dead or cancelled jobs due now, with fresh attempts and a fresh relative deadline. */
@Component
public final class Replays {
  /** The most bytes of payloads that are in memory at once while they are edited. */
  private static final int MAX_BYTES = 16 << 20;

  private static final int MAX_TRIED_BYTES = 32 << 10;

  /**
   * What became of a batch. The jobs in neither list were no longer as the caller had seen them.
   *
   * @param refused one reason for each job that stays as it was
   */
  record Result(List<Progress> replayed, List<IllegalArgumentException> refused) {}

  /**
   * How a replay would go for a sample of its jobs.
   *
   * @param refusal why one of the refused would stay dead
   */
  public record Trial(int tried, int refused, @Nullable String refusal) {}

  private final Sql sql;
  private final Jobs jobs;
  private final Admission admission;
  private final Rewrites rewrites;
  private final Transitions transitions;
  private final Contents contents;

  Replays(
      Database database,
      Jobs jobs,
      Admission admission,
      Rewrites rewrites,
      Transitions transitions,
      Contents contents) {
    this.contents = contents;
    this.jobs = jobs;
    this.admission = admission;
    this.rewrites = rewrites;
    this.transitions = transitions;
    sql = database.statementsOf(Replays.class);
  }

  /**
   * Replays one job. Gives false if it is neither dead nor cancelled.
   *
   * @param mayUse whether the caller may put a job in a queue
   * @throws InvalidFieldException if the job cannot run even with the edit
   * @throws QueueDeniedException if mending it would move it to a queue that {@code mayUse} refuses
   */
  public boolean replay(long serial, Edit edit, Predicate<String> mayUse, Instant now) {
    List<Stopped> stopped = stopped("lock-dead", List.of(serial));
    Result result =
        replay(
            stopped.isEmpty() ? stopped("lock-cancelled", List.of(serial)) : stopped,
            reviser(edit, mayUse, now));
    if (!result.refused().isEmpty()) {
      throw result.refused().getFirst();
    }
    return !result.replayed().isEmpty();
  }

  /** Throws {@link InvalidFieldException} if the edit could suit no job. */
  public void check(Edit edit) {
    editor(edit);
    String name = edit.policyName();
    if (name == null) {
      edit.policy().checkAsOverride();
    } else {
      StoredPolicy.of(edit.policy().over(admission.begin().policy(name)));
    }
  }

  /** Changes nothing, and passes over jobs whose large payloads it would have to read. */
  public Trial trial(List<Long> serials, Edit edit, Predicate<String> mayUse, Instant now) {
    Reviser reviser = reviser(edit, mayUse, now);
    Map<Long, Job> loaded = jobs.load(serials, MAX_TRIED_BYTES);
    int tried = 0;
    List<String> refusals = new ArrayList<>();
    for (Stopped stopped : readDead(serials)) {
      Job job = requireNonNull(loaded.get(stopped.serial()));
      if (job.payload() != null || !reviser.rewrites(stopped)) {
        tried++;
        try {
          reviser.check(stopped, job);
        } catch (InvalidFieldException | QueueDeniedException e) {
          refusals.add(e.getMessage());
        }
      }
    }
    return new Trial(tried, refusals.size(), refusals.isEmpty() ? null : refusals.getFirst());
  }

  Reviser reviser(Edit edit, Predicate<String> mayUse, Instant now) {
    return new Reviser(edit, editor(edit), admission.begin(), mayUse, now);
  }

  private @Nullable FieldEditor editor(Edit edit) {
    FieldEdit fields = edit.fields();
    return fields == null ? null : contents.editor(fields.set(), fields.remove());
  }

  List<Stopped> readDead(List<Long> serials) {
    return stopped("read-dead", serials);
  }

  /**
   * Replays the jobs that are still dead from the given turn, so that no death is replayed twice.
   *
   * @param turns each job's turn, by its serial
   */
  Result replayDead(Map<Long, Integer> turns, Reviser reviser) {
    List<Stopped> dead =
        stopped("lock-dead", List.copyOf(turns.keySet())).stream()
            .filter(job -> job.turn() == requireNonNull(turns.get(job.serial())))
            .toList();
    return replay(dead, reviser);
  }

  private List<Stopped> stopped(String statement, List<Long> serials) {
    return sql.batch(statement, serials)
        .longs("serials", serial -> serial)
        .param("valueMissing", DeadLetter.VALUE_MISSING)
        .query((row, _) ->
            new Stopped(
                row.getLong(1),
                row.getInt(2),
                row.getInt(3),
                row.getInt(4),
                row.getBoolean(5),
                row.getBoolean(6)));
  }

  private Result replay(List<Stopped> stopped, Reviser reviser) {
    var result = new Result(new ArrayList<>(), new ArrayList<>());
    int from = 0;
    while (from < stopped.size()) {
      // A run of jobs that all need their payloads, or all do not, keeps ordered ones in order.
      boolean rewrite = reviser.rewrites(stopped.get(from));
      int to = from;
      for (long bytes = 0;
          to < stopped.size() && bytes < MAX_BYTES && reviser.rewrites(stopped.get(to)) == rewrite;
          to++) {
        bytes += rewrite ? stopped.get(to).size() : 0;
      }
      start(stopped.subList(from, to), rewrite, reviser, result);
      from = to;
    }
    return result;
  }

  private void start(List<Stopped> stopped, boolean rewrite, Reviser reviser, Result result) {
    Map<Long, Job> loaded =
        jobs.load(stopped.stream().map(Stopped::serial).toList(), rewrite ? Integer.MAX_VALUE : -1);
    List<Revision> revisions = new ArrayList<>();
    for (Stopped each : stopped) {
      try {
        revisions.add(reviser.revise(each, requireNonNull(loaded.get(each.serial()))));
      } catch (InvalidFieldException | QueueDeniedException e) {
        result.refused().add(e);
      }
    }
    if (rewrite) {
      revisions = rewrites.store(revisions, reviser.now(), result.refused()::add);
    }
    sql.batch("revive", revisions).longs("serials", revision -> revision.job().serial()).update();
    transitions.start(revisions.stream().map(Revision::live).toList());
    revisions.forEach(revision -> result.replayed().add(revision.live().progress()));
  }
}
