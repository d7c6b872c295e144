package dev.reprise.scheduler.dispatch;

import java.util.concurrent.TimeUnit;

/** Spaces releases evenly at a rate. Times are microseconds since the epoch. */
final class Pacer {
  /** By which a transaction's time may trail that of one that took its turn before it. */
  private static final long SLACK = TimeUnit.SECONDS.toMicros(10);

  private final double interval;
  private final long until;
  private double next;

  /**
   * A pacer for the releases from now until the horizon.
   *
   * @param perSecond may be infinite
   * @param stored the first free time, as an earlier pacer left it
   */
  Pacer(double perSecond, long stored, long now) {
    interval = 1e6 / perSecond;
    until = now + ClaimBatch.HORIZON_MILLIS * 1000;
    // A time further off than this rate could have left was left by a slower one.
    next = interval == 0 || stored > until + interval + SLACK ? now : Math.max(stored, now);
  }

  boolean isLimited() {
    return interval > 0;
  }

  int available() {
    if (interval == 0) {
      return Integer.MAX_VALUE;
    }
    return next > until ? 0 : (int) ((until - next) / interval + 1);
  }

  /** The next release time; 0 where there is no limit. */
  long take() {
    if (interval == 0) {
      return 0;
    }
    long release = (long) next;
    next += interval;
    return release;
  }

  long next() {
    return (long) Math.ceil(next);
  }
}
