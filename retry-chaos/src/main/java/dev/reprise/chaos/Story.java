package dev.reprise.chaos;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the producer, the handlers, the operator and REST say about one job.
 *
 * @param sighting how it stood when the operator first saw it finished
 * @param standing how it stands now, or null if REST does not list it
 */
record Story(
    Script script,
    Load.Receipt receipt,
    List<Run> runs,
    Operator.@Nullable Request cancel,
    Operator.@Nullable Request replay,
    @Nullable Standing sighting,
    @Nullable Standing standing) {

  /** The attempt's run that ended first. No outcome of the attempt can be earlier than its end. */
  Optional<Run> firstToEnd(int attempt) {
    return runs.stream()
        .filter(run -> run.attempt() == attempt && run.end() != Run.NEVER)
        .min(Comparator.comparingLong(Run::end));
  }

  /** The runs of attempts that had been started before. */
  Stream<Run> repeats() {
    return runs.stream()
        .filter(run ->
            runs.stream().anyMatch(o -> o.attempt() == run.attempt() && o.start() < run.start()));
  }

  /** The earliest time at which the attempt can be due, or {@link Run#NEVER}. */
  long dueAt(int attempt) {
    long wait = TimeUnit.MILLISECONDS.toNanos(script.waitMillis());
    long due =
        attempt == Script.FIRST_RUN
            ? receipt.sentAt() + wait
            : firstToEnd(attempt - 1).map(run -> run.end() + wait).orElse(Run.NEVER);
    return replay == null ? due : Math.min(due, replay.askedAt());
  }

  long firstStart() {
    return runs.stream().mapToLong(Run::start).min().orElse(Run.NEVER);
  }

  /** How long after it was due the job first ran. */
  long firstDelay() {
    return runs.isEmpty() ? Run.NEVER : firstStart() - dueAt(Script.FIRST_RUN);
  }

  /** The runs that started after a cancel was answered, and before any replay was asked for. */
  Stream<Run> runsWhileCancelled() {
    long from = cancel == null ? Run.NEVER : cancel.answeredAt();
    long until = replay == null ? Run.NEVER : replay.askedAt();
    return runs.stream().filter(run -> run.start() > from && run.start() < until);
  }

  int highestAttempt() {
    int run = runs.stream().mapToInt(Run::attempt).max().orElse(0);
    return Math.max(run, standing == null ? 0 : standing.attempts());
  }

  /**
   * Gives each run as its attempt's number and its times, in milliseconds since the job was sent.
   */
  @Override
  public String toString() {
    return "%s/%s (waits %d ms; %s after %d attempts by its script) is %s%s%s; ran %s"
        .formatted(
            script.queue(),
            script.id(),
            script.waitMillis(),
            script.fate().state,
            script.lastAttempt(),
            requireNonNullElse(standing, "absent"),
            describe("cancel", cancel),
            describe("replay", replay),
            runs.stream()
                .sorted(Comparator.comparingLong(Run::start))
                .map(run -> "#" + run.attempt() + " " + time(run.start()) + "-" + time(run.end()))
                .toList());
  }

  private String describe(String action, Operator.@Nullable Request request) {
    return request == null
        ? ""
        : "; %s at %s: %s"
            .formatted(
                action, time(request.askedAt()), requireNonNullElse(request.answer(), "no answer"));
  }

  private String time(long nanos) {
    return nanos == Run.NEVER ? "" : Long.toString((nanos - receipt.sentAt()) / 1_000_000);
  }
}
