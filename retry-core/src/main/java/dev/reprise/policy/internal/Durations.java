package dev.reprise.policy.internal;

import dev.reprise.policy.InvalidFieldException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Durations as people write them: {@code 500ms}, {@code 1.5s}, {@code 10 s}, {@code 1h30m}, {@code
 * 2 days} or {@code PT10S}. They run from zero to {@link #MAX} in whole milliseconds.
 */
public final class Durations {
  /** A hundred years: any present time plus this fits Postgres, and its nanoseconds fit a long. */
  public static final Duration MAX = Duration.ofDays(36_500);

  public static final long MAX_MILLIS = MAX.toMillis();

  private static final int MAX_TEXT = 100;
  private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1_000, 1};
  private static final String[] UNIT_NAMES = {"d", "h", "m", "s", "ms"};
  private static final Pattern PART = Pattern.compile("(\\d+(?:\\.\\d+)?|\\.\\d+)\\s*([a-z]*)\\s*");
  private static final String EXAMPLES = "write it like 500ms, 10s, 5m, 1h30m or 2d";

  private Durations() {}

  /**
   * Reads a duration.
   *
   * @throws InvalidFieldException naming {@code field}, if the text is not a duration in range
   */
  public static Duration parse(String field, String text) {
    String clean = text.strip().toLowerCase(Locale.ROOT);
    if (clean.isEmpty() || clean.length() > MAX_TEXT) {
      throw notADuration(field, text);
    }
    if (clean.startsWith("p")) {
      try {
        return check(field, Duration.parse(clean));
      } catch (DateTimeParseException e) {
        throw notADuration(field, text);
      }
    }
    BigDecimal millis = BigDecimal.ZERO;
    long previousUnit = Long.MAX_VALUE;
    Matcher part = PART.matcher(clean);
    for (int at = 0; at < clean.length(); at = part.end()) {
      if (!part.region(at, clean.length()).lookingAt()) {
        throw notADuration(field, text);
      }
      if (part.group(2).isEmpty() && part.end() == clean.length()) {
        throw InvalidFieldException.of(field, text, "has a number with no unit; " + EXAMPLES);
      }
      long unit = unitMillis(part.group(2));
      if (unit == 0 || unit >= previousUnit) {
        throw notADuration(field, text);
      }
      previousUnit = unit;
      millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
    }
    millis = millis.min(BigDecimal.valueOf(MAX_MILLIS + 1)).setScale(0, RoundingMode.CEILING);
    return check(field, Duration.ofMillis(millis.longValue()));
  }

  /** The shortest usual spelling, such as {@code 1h30m}, which {@link #parse} reads back. */
  public static String format(Duration duration) {
    long left = duration.toMillis();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < UNIT_MILLIS.length; i++) {
      if (left >= UNIT_MILLIS[i]) {
        text.append(left / UNIT_MILLIS[i]).append(UNIT_NAMES[i]);
        left %= UNIT_MILLIS[i];
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  /** Refuses a duration that is out of range, and rounds any other up to a millisecond. */
  public static Duration check(String field, Duration duration) {
    if (duration.isNegative()) {
      throw new InvalidFieldException(field, "a duration cannot be negative");
    }
    if (duration.compareTo(MAX) > 0) {
      throw new InvalidFieldException(field, "a duration can be at most 36500d");
    }
    return Duration.ofMillis(boundedMillis(duration));
  }

  /** Rounds up, so that nothing runs early, and holds the result between zero and the maximum. */
  public static long boundedMillis(Duration duration) {
    if (duration.isNegative()) {
      return 0;
    }
    return duration.compareTo(MAX) >= 0 ? MAX_MILLIS : (duration.toNanos() + 999_999) / 1_000_000;
  }

  private static long unitMillis(String unit) {
    return switch (unit) {
      case "d", "day", "days" -> UNIT_MILLIS[0];
      case "h", "hr", "hrs", "hour", "hours" -> UNIT_MILLIS[1];
      case "m", "min", "mins", "minute", "minutes" -> UNIT_MILLIS[2];
      case "s", "sec", "secs", "second", "seconds" -> UNIT_MILLIS[3];
      case "ms", "millis", "millisecond", "milliseconds" -> UNIT_MILLIS[4];
      default -> 0;
    };
  }

  private static InvalidFieldException notADuration(String field, String text) {
    return InvalidFieldException.of(field, text, "is not a duration; " + EXAMPLES);
  }
}
