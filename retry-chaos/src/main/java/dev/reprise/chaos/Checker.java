package dev.reprise.chaos;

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

  private final Verdict verdict;

  Checker(Verdict verdict) {
    this.verdict = verdict;
  }

  /** Takes the stories in the order sent, and the time before which there was no fault. */
  void check(List<Story> stories, long firstFaultAt) {
    for (Story story : stories) {
      checkRuns(story, firstFaultAt);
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

  private void checkRuns(Story story, long firstFaultAt) {
    for (Run run : story.runs()) {
      breachIf(run.start() + EARLY_NANOS < story.dueAt(run.attempt()), Breach.EARLY, story);
    }
    story
        .repeats()
        .forEach(run -> breachIf(run.start() < firstFaultAt, Breach.REPEATED_WITHOUT_FAULT, story));
    breachIf(!story.runs().stream().allMatch(Run::intact), Breach.BYTES_CHANGED, story);
  }

  private void checkAttemptCount(Story story) {
    int highest = story.highestAttempt();
    boolean replayed = story.replay() != null;
    breachIf(highest > Script.MAX_ATTEMPTS * (replayed ? 2 : 1), Breach.OVER_LIMIT, story);
    Standing cancelled = answer(story.cancel());
    // The attempt that was under way at a cancel may still finish.
    int last =
        Math.min(
            story.script().lastAttempt(),
            cancelled == null ? Integer.MAX_VALUE : cancelled.attempts() + 1);
    boolean changed =
        story.sighting() != null
            && story.standing() != null
            && !story.sighting().equals(story.standing());
    breachIf(!replayed && (highest > last || changed), Breach.REOPENED, story);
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
    // A cancelled job is not run again to make up for an outcome that a fault took.
    int unrecorded = story.highestAttempt() - standing.attempts();
    int allowed = standing.state().equals("cancelled") || !standing.isFinished() ? 1 : 0;
    breachIf(unrecorded > allowed, Breach.MISRECORDED, story);
  }

  private void checkTurn(Story earlier, Story later) {
    long free = earlier.firstToEnd(earlier.script().lastAttempt()).map(Run::end).orElse(Run.NEVER);
    verdict.breachIf(
        firstStart(later) < free, Breach.OUT_OF_ORDER, "%s overtook %s", later, earlier);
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
                    .filter(run -> run.end() != Run.NEVER && run.end() > firstStart(later))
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

  private static long firstStart(Story story) {
    return story.runs().stream().mapToLong(Run::start).min().orElse(Run.NEVER);
  }

  private static @Nullable Standing answer(Operator.@Nullable Request request) {
    return request == null ? null : request.answer();
  }
}
