package dev.reprise.api.job;

import java.time.Duration;

/** Says spans of time and holds in words, the same in status lines and in the console. */
public final class Wording {
  private Wording() {}

  /**
   * Rounded to one unit or, where that would be far off, to two: {@code 30 s}, {@code 2 h 30 min}.
   */
  public static String span(Duration duration) {
    long millis = Math.abs(duration.toMillis());
    if (millis < 1000) {
      return millis + " ms";
    }
    long seconds = Math.round(millis / 1000.0);
    if (seconds < 120) {
      return seconds + " s";
    }
    if (seconds < 2 * 3600) {
      return inUnits(seconds, 60, " min", " s");
    }
    return seconds < 2 * 86_400
        ? inUnits(Math.round(seconds / 60.0), 60, " h", " min")
        : inUnits(Math.round(seconds / 3600.0), 24, " days", " h");
  }

  private static String inUnits(long small, int ratio, String largeUnit, String smallUnit) {
    long rounded = Math.round((double) small / ratio);
    boolean within2Percent = Math.abs(rounded * ratio - small) * 50 <= small;
    return within2Percent
        ? rounded + largeUnit
        : (small / ratio) + largeUnit + " " + (small % ratio) + smallUnit;
  }

  public static String hold(String hold) {
    return switch (hold) {
      case "paused" -> "the queue is paused";
      case "no-worker" -> "no worker handles this type";
      case "breaker-open" -> "the circuit breaker is open";
      case "limited" -> "the queue's limits delay it";
      default -> "an earlier job with the same key is unfinished";
    };
  }
}
