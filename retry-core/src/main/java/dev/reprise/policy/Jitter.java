package dev.reprise.policy;

import dev.reprise.policy.internal.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;

/**
 * Spreads waits, so that jobs that failed together do not all return together. A jitter's string is
 * its header text, which {@link #parse} reads back.
 */
public sealed interface Jitter {
  /** The least that a wait of {@code millis} can become. */
  long minMillis(long millis);

  /** The most that a wait of {@code millis} can become. */
  long maxMillis(long millis);

  static Jitter none() {
    return new Additive(Duration.ZERO);
  }

  /** Anything from zero to the wait. */
  static Jitter full() {
    return new Full();
  }

  /** Up to this share of the wait, either way. */
  static Jitter percent(double percent) {
    return new Percent(percent);
  }

  /** Adds up to this much. */
  static Jitter upTo(Duration extra) {
    return new Additive(extra);
  }

  /**
   * Reads {@code none}, {@code full}, a percentage or a duration.
   *
   * @throws InvalidFieldException if the text is none of these
   */
  static Jitter parse(String text) {
    String clean = text.strip().toLowerCase(Locale.ROOT);
    if (clean.equals("none")) {
      return none();
    }
    if (clean.equals("full")) {
      return full();
    }
    if (clean.matches("\\d+(\\.\\d+)?\\s*%")) {
      return percent(Double.parseDouble(clean.substring(0, clean.length() - 1)));
    }
    try {
      return upTo(Durations.parse("jitter", clean));
    } catch (InvalidFieldException e) {
      throw InvalidFieldException.of(
          "jitter", text, "is not a jitter; write none, full, a share like 20% or a time like 1s");
    }
  }

  /** Anything from zero to the wait. */
  record Full() implements Jitter {
    @Override
    public long minMillis(long millis) {
      return 0;
    }

    @Override
    public long maxMillis(long millis) {
      return millis;
    }

    @Override
    public String toString() {
      return "full";
    }
  }

  /** A share of the wait, either way. */
  record Percent(double percent) implements Jitter {
    public Percent {
      if (!(percent >= 0 && percent <= 100)) {
        throw new InvalidFieldException("jitter", "a share must be from 0% to 100%");
      }
    }

    @Override
    public long minMillis(long millis) {
      return millis - spread(millis);
    }

    @Override
    public long maxMillis(long millis) {
      return millis + spread(millis);
    }

    private long spread(long millis) {
      return Math.round((double) millis * percent / 100);
    }

    @Override
    public String toString() {
      return BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString() + "%";
    }
  }

  /** Up to {@code extra} more than the wait. */
  record Additive(Duration extra) implements Jitter {
    public Additive {
      extra = Durations.check("jitter", extra);
    }

    @Override
    public long minMillis(long millis) {
      return millis;
    }

    @Override
    public long maxMillis(long millis) {
      return millis + extra.toMillis();
    }

    @Override
    public String toString() {
      return extra.isZero() ? "none" : Durations.format(extra);
    }
  }
}
