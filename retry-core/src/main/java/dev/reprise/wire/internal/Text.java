package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Makes text from outside safe to store and to log. */
public final class Text {
  private static final char REPLACEMENT = '\uFFFD';

  private Text() {}

  /** At most {@code limit} characters, with no NUL and no broken surrogate pair. */
  public static String bounded(String text, int limit) {
    String cut = text.length() <= limit ? text : text.substring(0, limit - 1) + "…";
    // The round trip turns a lone surrogate, as the cut may leave, into '?'.
    String whole = new String(cut.getBytes(UTF_8), UTF_8);
    // Looking is many times as quick as a replacement that finds nothing.
    return whole.indexOf('\0') < 0 ? whole : whole.replace('\0', REPLACEMENT);
  }

  public static @Nullable String boundedOrNull(@Nullable String text, int limit) {
    return text == null ? null : bounded(text, limit);
  }

  /** Like {@link #bounded}, with each control character made a space. */
  public static String oneLine(String text, int limit) {
    char[] chars = bounded(text, limit).toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (Character.isISOControl(chars[i])) {
        chars[i] = ' ';
      }
    }
    return new String(chars);
  }
}
