package dev.reprise.wire.internal;

import dev.reprise.policy.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A stack trace with a mark in place of its failure's message. In a storm the messages differ and
 * the rest does not, so one pattern stands for many traces, on the wire and in the store.
 */
public final class TracePatterns {
  private static final String MARK = "\u0001";

  private TracePatterns() {}

  public static String of(String trace, @Nullable String message) {
    String plain = replace(trace, MARK, " ");
    return message == null || message.isEmpty()
        ? plain
        : replace(plain, ": " + message, ": " + MARK);
  }

  public static String fill(String pattern, @Nullable String message) {
    return message == null ? pattern : replace(pattern, MARK, message);
  }

  /**
   * Unlike String's own, it copies in bulk, and stops replacing at a trace's limit, so that a
   * pattern that is full of marks cannot grow without bound.
   */
  private static String replace(String text, String target, String replacement) {
    int found = text.indexOf(target);
    if (found < 0) {
      return text;
    }
    var result = new StringBuilder(text.length() + replacement.length());
    int from = 0;
    while (found >= 0 && result.length() <= Failure.MAX_STACK_TRACE) {
      result.append(text.substring(from, found)).append(replacement);
      from = found + target.length();
      found = text.indexOf(target, from);
    }
    return result.append(text.substring(from)).toString();
  }
}
