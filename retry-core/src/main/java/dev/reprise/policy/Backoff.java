package dev.reprise.policy;

import static dev.reprise.policy.internal.Durations.format;
import static java.util.stream.Collectors.joining;

import dev.reprise.policy.internal.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/**
 * How long to wait after each failed attempt, before jitter. Attempts count from 1. A backoff's
 * string is its header text, which {@link #parse} reads back.
 */
public sealed interface Backoff {
  /** The least wait after {@code attempt} has failed. */
  long minMillis(int attempt);

  /** The greatest wait after {@code attempt} has failed. */
  default long maxMillis(int attempt) {
    return minMillis(attempt);
  }

  /** No wait is longer than this, even with jitter. */
  default Duration max() {
    return Durations.MAX;
  }

  /**
   * Reads a backoff such as {@code exponential(initial=1s, max=1h)}.
   *
   * @throws InvalidFieldException if the text is not a backoff
   */
  static Backoff parse(String text) {
    return BackoffParser.parse(text);
  }

  static Fixed fixed(Duration wait) {
    return new Fixed(wait);
  }

  /** Doubles from {@code initial} up to {@code max}. */
  static Exponential exponential(Duration initial, Duration max) {
    return new Exponential(initial, 2, Duration.ZERO, max);
  }

  static Linear linear(Duration initial, Duration step, Duration max) {
    return new Linear(initial, step, max);
  }

  static Uniform random(Duration min, Duration max) {
    return new Uniform(min, max);
  }

  /** A fixed schedule, whose last wait repeats if the policy allows more attempts. */
  static Steps steps(Step... steps) {
    return new Steps(List.of(steps));
  }

  /** {@code times} waits of the same length, as one part of {@link #steps}. */
  static Step step(int times, Duration wait) {
    return new Step(times, wait);
  }

  private static Duration check(Duration duration) {
    return Durations.check("backoff", duration);
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidFieldException("backoff", problem);
    }
  }

  /** The same wait every time. */
  record Fixed(Duration delay) implements Backoff {
    public Fixed {
      delay = check(delay);
    }

    @Override
    public long minMillis(int attempt) {
      return delay.toMillis();
    }

    @Override
    public String toString() {
      return "fixed(" + format(delay) + ")";
    }
  }

  /** {@code initial × factor^(attempt − 1)}, held between {@code min} and {@code max}. */
  record Exponential(Duration initial, double factor, Duration min, Duration max)
      implements Backoff {
    public Exponential {
      initial = check(initial);
      min = check(min);
      max = check(max);
      require(factor >= 1 && factor <= 1000, "factor must be from 1 to 1000");
      require(min.compareTo(max) <= 0, "min is above max (" + format(max) + "); raise max");
    }

    public Exponential withFactor(double factor) {
      return new Exponential(initial, factor, min, max);
    }

    public Exponential withMin(Duration min) {
      return new Exponential(initial, factor, min, max);
    }

    @Override
    public long minMillis(int attempt) {
      // Math.round saturates at infinity, and gives 0 for the NaN of 0 × infinity.
      long wait = Math.round((double) initial.toMillis() * Math.pow(factor, attempt - 1));
      return Math.max(min.toMillis(), Math.min(wait, max.toMillis()));
    }

    @Override
    public String toString() {
      return "exponential(initial=%s, factor=%s, %smax=%s)"
          .formatted(
              format(initial),
              BigDecimal.valueOf(factor).stripTrailingZeros().toPlainString(),
              min.isZero() ? "" : "min=" + format(min) + ", ",
              format(max));
    }
  }

  /** {@code initial + step × (attempt − 1)}, up to {@code max}. */
  record Linear(Duration initial, Duration step, Duration max) implements Backoff {
    public Linear {
      initial = check(initial);
      step = check(step);
      max = check(max);
    }

    @Override
    public long minMillis(int attempt) {
      // A double cannot overflow here, and is exact for every wait up to the maximum.
      double wait = (double) initial.toMillis() + (double) step.toMillis() * (attempt - 1);
      return Math.min((long) wait, max.toMillis());
    }

    @Override
    public String toString() {
      return "linear(initial=%s, step=%s, max=%s)"
          .formatted(format(initial), format(step), format(max));
    }
  }

  /** Any wait from {@code min} to {@code max}, each as likely. */
  record Uniform(Duration min, Duration max) implements Backoff {
    public Uniform {
      min = check(min);
      max = check(max);
      require(min.compareTo(max) <= 0, "random takes the shorter wait first, as in random(1s, 3s)");
    }

    @Override
    public long minMillis(int attempt) {
      return min.toMillis();
    }

    @Override
    public long maxMillis(int attempt) {
      return max.toMillis();
    }

    @Override
    public String toString() {
      return "random(" + format(min) + ", " + format(max) + ")";
    }
  }

  /** One part of a schedule. */
  record Step(int times, Duration delay) {
    public Step {
      delay = check(delay);
      require(times >= 1, "a step must happen at least once");
    }

    @Override
    public String toString() {
      return (times == 1 ? "" : times + "x") + format(delay);
    }
  }

  /** A schedule of up to 100 steps. */
  record Steps(List<Step> steps) implements Backoff {
    public Steps {
      steps = List.copyOf(steps);
      require(
          !steps.isEmpty() && steps.size() <= 100,
          "steps takes 1 to 100 waits, as in steps(2x10s, 1m)");
      require(
          waits(steps) < RetryPolicy.MAX_ATTEMPTS,
          "the steps must add up to fewer than " + RetryPolicy.MAX_ATTEMPTS + " waits");
    }

    /** The number of runs that the schedule spells out: the first, and one after each wait. */
    int attempts() {
      return 1 + (int) waits(steps);
    }

    private static long waits(List<Step> steps) {
      return steps.stream().mapToLong(Step::times).sum();
    }

    @Override
    public long minMillis(int attempt) {
      int index = 0;
      int covered = steps.getFirst().times();
      while (covered < attempt && index < steps.size() - 1) {
        covered += steps.get(++index).times();
      }
      return steps.get(index).delay().toMillis();
    }

    @Override
    public String toString() {
      return steps.stream().map(Step::toString).collect(joining(", ", "steps(", ")"));
    }
  }
}
