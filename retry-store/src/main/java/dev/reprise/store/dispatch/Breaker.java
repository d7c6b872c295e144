package dev.reprise.store.dispatch;

import java.time.Duration;
import java.util.Locale;

/**
 * One lane's circuit breaker. Times are milliseconds since the epoch.
 *
 * @param attempts a count in which older attempts weigh less
 * @param failures the part of that count that failed with retryable errors
 */
public record Breaker(State state, long since, double attempts, double failures) {
  private static final int MIN_MEMORY = 100;
  private static final double RAMP_START_PER_SECOND = 10;
  private static final double RAMP_GROWTH = 1000;
  private static final long LONGEST_OUTAGE_MILLIS = Duration.ofDays(1).toMillis();

  /** An open breaker lets probes through. A ramping one lets a rising rate through. */
  public enum State {
    CLOSED,
    OPEN,
    RAMPING;

    static State of(String label) {
      return valueOf(label.toUpperCase(Locale.ROOT));
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A queue's settings for the breakers of its lanes. */
  public record Settings(
      double failureRatio, int minAttempts, double probesPerSecond, int rampSeconds) {

    /** The jobs a second that a breaker lets through after this long in the state. */
    public double rate(State state, long millis) {
      if (state == State.OPEN) {
        return probesPerSecond;
      }
      return state == State.CLOSED || isRampOver(millis)
          ? Double.POSITIVE_INFINITY
          : RAMP_START_PER_SECOND * Math.pow(RAMP_GROWTH, millis / (rampSeconds * 1000.0));
    }

    private boolean isRampOver(long millis) {
      return millis >= rampSeconds * 1000L;
    }
  }

  /**
   * Whether a failure is blamed on an outage, and so spends no attempt. That ends after a day,
   * since a type whose every job is poison looks like an outage too.
   */
  public boolean sparesAttempts(long now) {
    return state == State.OPEN && now - since < LONGEST_OUTAGE_MILLIS;
  }

  /** The breaker once it knows of one more attempt. */
  public Breaker after(boolean failed, long startedAt, long now, Settings settings) {
    if (state == State.OPEN) {
      // An attempt from before the breaker opened says nothing about a recovery.
      return failed || startedAt < since ? this : new Breaker(State.RAMPING, now, 1, 0);
    }
    double kept = 1 - 1.0 / Math.max(MIN_MEMORY, 2.0 * settings.minAttempts());
    double nextAttempts = attempts * kept + 1;
    double nextFailures = failures * kept + (failed ? 1 : 0);
    // What the count has reached after the least number of attempts, less an allowance for
    // rounding.
    double enough = (1 - Math.pow(kept, settings.minAttempts())) / (1 - kept) - 0.01;
    if (nextAttempts >= enough && nextFailures >= nextAttempts * settings.failureRatio() - 0.01) {
      return new Breaker(State.OPEN, now, nextAttempts, nextFailures);
    }
    return state == State.RAMPING && settings.isRampOver(now - since)
        ? new Breaker(State.CLOSED, now, nextAttempts, nextFailures)
        : new Breaker(state, since, nextAttempts, nextFailures);
  }
}
