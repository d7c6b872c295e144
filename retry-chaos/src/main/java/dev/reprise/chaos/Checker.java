package dev.reprise.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Judges the jobs' stories. It knows the promises and the scripts, and nothing of Reprise's code.
 */
final class Checker {
  /** The database counts in milliseconds, on a clock that may be slewed. */
  private static final long EARLY_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  static final Duration CANCEL_WITHIN = Duration.ofSeconds(2);

  /** A worker holds reports back for up to half of this, so a fault can take those from before. */
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Verdict verdict;
  private final long firstFaultAt;
  private final List<Freeze> freezes;
  private final Duration healthyWithin;

  Checker(Verdict verdict, long firstFaultAt, List<Freeze> freezes, Duration healthyWithin) {
    this.verdict = verdict;
    this.firstFaultAt = firstFaultAt;
    this.freezes = freezes;
    this.healthyWithin = healthyWithin;
  }

  /** Takes the stories in the order sent. */
  void check(List<Story> stories) {
    for (Story story : stories) {
      checkRuns(story);
      checkCancel(story);
      checkAttemptCount(story);
      Standing standing = story.standing();
      if (standing == null) {
        checkAbsence(story);
      } else {
        checkEnd(story, standing);
        checkRecord(story, standing);
      }
    }
    inTurn(stories, this::checkTurn);
    for (int running : runningAtEachStart(stories)) {
      verdict.breachIf(running > Script.CAP, Breach.OVER_CAP, "%d attempts ran at once", running);
    }
  }

  private void breachIf(boolean broken, Breach breach, Story story) {
    verdict.breachIf(broken, breach, "%s", story);
  }

  private void checkRuns(Story story) {
    for (Run run : story.runs()) {
      breachIf(run.start() + EARLY_NANOS < story.dueAt(run.attempt()), Breach.EARLY, story);
    }
    story
        .repeats()
        .forEach(run -> breachIf(run.start() < firstFaultAt, Breach.REPEATED_WITHOUT_FAULT, story));
    breachIf(!story.runs().stream().allMatch(Run::intact), Breach.BYTES_CHANGED, story);
    breachIf(
        Script.isHealthy(story.script().number()) && story.firstDelay() > healthyWithin.toNanos(),
        Breach.NOT_ISOLATED,
        story);
  }

  private void checkCancel(Story story) {
    Operator.Request cancel = story.cancel();
    if (cancel != null && cancel.answer() != null) {
      long limit = cancel.answeredAt() + CANCEL_WITHIN.toNanos();
      story
          .runsWhileCancelled()
          .forEach(
              run -> breachIf(startedAfter(limit, run, story), Breach.RUN_AFTER_CANCEL, story));
    }
  }

  /** Nothing can stop a worker that was frozen with the job in hand, so that is not counted. */
  private boolean startedAfter(long limit, Run run, Story story) {
    return run.start() > limit
        && freezes.stream().noneMatch(f -> f.delayed(run, story.receipt().sentAt(), limit));
  }

  private void checkAttemptCount(Story story) {
    int highest = story.highestAttempt();
    boolean replayed = story.replay() != null;
    breachIf(highest > Script.MAX_ATTEMPTS * (replayed ? 2 : 1), Breach.OVER_LIMIT, story);
    boolean changed =
        story.sighting() != null
            && story.standing() != null
            && !story.sighting().equals(story.standing());
    breachIf(
        !replayed && (highest > story.script().lastAttempt() || changed), Breach.REOPENED, story);
  }

  private void checkAbsence(Story story) {
    Script script = story.script();
    boolean died =
        script.fate().state.startsWith("dead")
            && story.firstToEnd(script.lastAttempt()).isPresent();
    boolean known = story.receipt().acknowledgedAt() != Run.NEVER || !story.runs().isEmpty();
    breachIf(known, died ? Breach.DEAD_DELETED : Breach.LOST, story);
  }

  private void checkEnd(Story story, Standing standing) {
    breachIf(!standing.isFinished(), Breach.UNFINISHED, story);
    breachIf(standing.isFinished() && !isRightEnd(story, standing), Breach.WRONG_END, story);
  }

  /** A request that got no answer may have been carried out or not, so either end is right. */
  private static boolean isRightEnd(Story story, Standing end) {
    Script script = story.script();
    boolean surelyReplayed = answer(story.replay()) != null;
    if (end.state().equals("cancelled")) {
      return story.cancel() != null && !surelyReplayed;
    }
    if (!end.state().equals(script.fate().state)
        || (answer(story.cancel()) != null && story.replay() == null)) {
      return false;
    }
    if (script.fate() == Script.Fate.INVALID) {
      return story.runs().isEmpty();
    }
    int once = script.lastAttempt();
    if (story.cancel() != null && story.replay() != null) {
      return end.attempts() >= once;
    }
    int twice = once + (script.fate() == Script.Fate.EXHAUSTED ? Script.MAX_ATTEMPTS : 1);
    return (end.attempts() == once && !surelyReplayed)
        || (end.attempts() == twice && story.replay() != null);
  }

  private void checkRecord(Story story, Standing standing) {
    for (int attempt = Script.FIRST_RUN; attempt <= standing.attempts(); attempt++) {
      breachIf(story.firstToEnd(attempt).isEmpty(), Breach.NOT_RUN, story);
    }
    // A cancelled job is not run again to make up for the outcomes that a fault took. Those are
    // several if its worker was running short retries.
    int unrecorded = story.highestAttempt() - standing.attempts();
    boolean excused =
        (standing.state().equals("cancelled") || !standing.isFinished())
            && story.runs().stream()
                .anyMatch(run ->
                    run.attempt() > standing.attempts()
                        && run.end() >= firstFaultAt - REPORT_NANOS);
    breachIf(unrecorded > 0 && !excused, Breach.MISRECORDED, story);
  }

  private void checkTurn(Story earlier, Story later) {
    long free = earlier.firstToEnd(earlier.script().lastAttempt()).map(Run::end).orElse(Run.NEVER);
    verdict.breachIf(
        later.firstStart() < free, Breach.OUT_OF_ORDER, "%s overtook %s", later, earlier);
    earlier
        .repeats()
        .forEach(run ->
            verdict.breachIf(
                startedAfter(later.firstStart(), run, earlier),
                Breach.REPEATED_OUT_OF_TURN,
                "%s, before %s",
                earlier,
                later));
  }

  /** The repeated runs of ordered jobs that ended after the next job in line had started. */
  static long repeatsOutOfTurn(List<Story> stories) {
    var count = new LongAdder();
    inTurn(
        stories,
        (earlier, later) ->
            count.add(
                earlier
                    .repeats()
                    .filter(run -> run.end() != Run.NEVER && run.end() > later.firstStart())
                    .count()));
    return count.sum();
  }

  /** Gives each ordered job that reached Reprise with the one before it in its line. */
  private static void inTurn(List<Story> stories, BiConsumer<Story, Story> pair) {
    Map<Integer, Story> last = new HashMap<>();
    for (Story story : stories) {
      Script script = story.script();
      if (script.queue().equals(Script.ORDERED)
          && script.fate() != Script.Fate.INVALID
          && story.standing() != null) {
        Story earlier = last.put(script.line(), story);
        if (earlier != null) {
          pair.accept(earlier, story);
        }
      }
    }
  }

  /** For each attempt in the capped queue, how many were running once it had started. */
  static List<Integer> runningAtEachStart(List<Story> stories) {
    List<Run> runs =
        stories.stream()
            .filter(story -> story.script().queue().equals(Script.CAPPED))
            .flatMap(story ->
                story.runs().stream()
                    .map(Run::attempt)
                    .distinct()
                    .flatMap(attempt -> story.firstToEnd(attempt).stream()))
            .sorted(Comparator.comparingLong(Run::start))
            .toList();
    var ends = new PriorityQueue<Long>();
    List<Integer> running = new ArrayList<>();
    for (Run run : runs) {
      ends.removeIf(end -> end <= run.start());
      ends.add(run.end());
      running.add(ends.size());
    }
    return running;
  }

  private static @Nullable Standing answer(Operator.@Nullable Request request) {
    return request == null ? null : request.answer();
  }
}
