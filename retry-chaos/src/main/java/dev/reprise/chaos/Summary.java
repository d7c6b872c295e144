package dev.reprise.chaos;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** The figures of a run that are not promises. */
final class Summary {
  /** A kill with no other fault near it, and the time by which all jobs had ended again. */
  record Kill(String victim, Duration target, long at, long settledAt) {}

  private Summary() {}

  static String of(List<Story> stories, List<Kill> kills) {
    var text = new StringBuilder();
    text.append(
        "%,d jobs acknowledged; %,d runs, %,d of them repeats; %,d cancels and %,d replays\n"
            .formatted(
                stories.stream().filter(s -> s.receipt().acknowledgedAt() != Run.NEVER).count(),
                stories.stream().mapToLong(s -> s.runs().size()).sum(),
                stories.stream().flatMap(Story::repeats).count(),
                stories.stream()
                    .filter(s -> s.cancel() != null && s.cancel().answer() != null)
                    .count(),
                stories.stream()
                    .filter(s -> s.replay() != null && s.replay().answer() != null)
                    .count()));
    text.append(
        "Most attempts at once under a cap of %d: %d. Repeats of ordered jobs that outlasted their turn: %d\n"
            .formatted(
                Script.CAP,
                Checker.runningAtEachStart(stories).stream().reduce(0, Math::max),
                Checker.repeatsOutOfTurn(stories)));
    text.append(
        "Longest wait of a healthy job beside a hung type: %s. Latest start after a cancel: %s\n"
            .formatted(
                longest(
                    stories.stream()
                        .filter(s -> Script.isHealthy(s.script().number()))
                        .mapToLong(Story::firstDelay)),
                longest(stories.stream().flatMapToLong(Summary::startsAfterCancel))));
    for (Kill kill : kills) {
      long holdUp = holdUp(stories, kill);
      text.append(
          "Longest hold-up after kill -9 of %s: %s (target %d s%s)\n"
              .formatted(
                  kill.victim(),
                  FaultRun.seconds(holdUp),
                  kill.target().toSeconds(),
                  holdUp > kill.target().toNanos() ? ", MISSED" : ""));
    }
    return text.toString();
  }

  private static LongStream startsAfterCancel(Story story) {
    return story
        .runsWhileCancelled()
        .mapToLong(run -> run.start() - requireNonNull(story.cancel()).answeredAt());
  }

  private static String longest(LongStream nanos) {
    return nanos.boxed().max(Long::compare).map(most -> most / 1_000_000 + " ms").orElse("none");
  }

  /** The longest that any run, a repeat included, started after both the kill and its due time. */
  static long holdUp(List<Story> stories, Kill kill) {
    long longest = 0;
    for (Story story : stories) {
      // The others also wait for their turn, or for the operator.
      if (story.script().queue().equals(Script.PLAIN) && story.replay() == null) {
        for (Run run : story.runs()) {
          if (run.start() > kill.at() && run.start() < kill.settledAt()) {
            longest =
                Math.max(longest, run.start() - Math.max(kill.at(), story.dueAt(run.attempt())));
          }
        }
      }
    }
    return longest;
  }
}
