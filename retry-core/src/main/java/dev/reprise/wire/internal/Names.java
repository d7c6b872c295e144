package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.policy.InvalidFieldException;
import java.util.Locale;

/**
 * The rules for names that users choose. Each method returns the name as it is stored, without the
 * spaces around it, or throws {@link InvalidFieldException}.
 */
public final class Names {
  /** The queue and the type of a job that names none. */
  public static final String DEFAULT = "default";

  private Names() {}

  /**
   * Up to 100 letters, digits, {@code -} and {@code _}, folded to lower case. A queue is part of
   * its topics' names, and two topics that differ only by case collide on some file systems.
   */
  public static String queue(String name) {
    return word("queue", name, 100, "-_").toLowerCase(Locale.ROOT);
  }

  /** Up to 200 letters, digits, {@code -}, {@code _}, {@code .} and {@code :}. Case matters. */
  public static String type(String name) {
    return type("type", name);
  }

  static String type(String field, String name) {
    return word(field, name, 200, "-_.:");
  }

  /** Up to 100 letters, digits, {@code -}, {@code _} and {@code .}. Case matters. */
  public static String policy(String name) {
    return word("policy", name, 100, "-_.");
  }

  /** Printable text of up to 255 bytes. */
  public static String id(String id) {
    return printable("id", id, 255);
  }

  /** Printable text of up to 255 bytes, with no comma. */
  public static String tag(String tag) {
    if (tag.indexOf(',') >= 0) {
      throw InvalidFieldException.of("tags", tag, "holds a comma, which separates tags");
    }
    return printable("tags", tag, 255);
  }

  private static String word(String field, String text, int limit, String marks) {
    String name = text.strip();
    boolean valid = !name.isEmpty() && name.length() <= limit;
    for (int i = 0; valid && i < name.length(); i++) {
      char c = name.charAt(i);
      valid = (c < 128 && Character.isLetterOrDigit(c)) || marks.indexOf(c) >= 0;
    }
    if (!valid) {
      String allowed = String.join(" ", marks.split(""));
      throw InvalidFieldException.of(
          field, text, "must be 1 to " + limit + " characters from a-z A-Z 0-9 " + allowed);
    }
    return name;
  }

  private static String printable(String field, String text, int maxBytes) {
    String name = text.strip();
    // No character takes more than three bytes, so most names need no encoding to be measured.
    if (name.isEmpty()
        || (name.length() > maxBytes / 3 && name.getBytes(UTF_8).length > maxBytes)) {
      throw InvalidFieldException.of(field, text, "must be 1 to " + maxBytes + " bytes long");
    }
    for (int i = 0; i < name.length(); ) {
      int c = name.codePointAt(i);
      // U+FFFD is what broken UTF-8 decodes to. Taking it would make different ids the same.
      if (Character.isISOControl(c) || c == 0xFFFD || (c >= 0xD800 && c <= 0xDFFF)) {
        throw InvalidFieldException.of(field, text, "must be printable UTF-8 text");
      }
      i += Character.charCount(c);
    }
    return name;
  }
}
