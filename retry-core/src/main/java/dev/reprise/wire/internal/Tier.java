package dev.reprise.wire.internal;

import java.util.Locale;

/** Which of a queue's topics a due job goes to, by the wait that it has just served. */
public enum Tier {
  FAST,
  MEDIUM,
  SLOW;

  private final String label = name().toLowerCase(Locale.ROOT);

  public static Tier after(long waitMillis) {
    if (waitMillis <= 10_000) {
      return FAST;
    }
    return waitMillis <= 300_000 ? MEDIUM : SLOW;
  }

  public String label() {
    return label;
  }
}
