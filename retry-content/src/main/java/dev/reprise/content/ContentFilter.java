package dev.reprise.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.content.expression.Expression;
import dev.reprise.content.expression.Variables;
import dev.reprise.content.format.ContentException;
import dev.reprise.content.format.Trees;
import dev.reprise.content.registry.Documents;
import dev.reprise.content.registry.Part;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tests payloads by header, text and expression. Make one for a whole scan; it is thread-safe. */
public final class ContentFilter {
  private static final int MAX_TEXT = 1000;

  /** How a payload stands to the filter. */
  public enum Result {
    MATCH,
    NO_MATCH,
    /** No match, because the value cannot be decoded or the expression fails on it. */
    NOT_APPLICABLE
  }

  private final Documents documents;
  private final @Nullable String header;
  private final @Nullable String lowerCaseText;
  private final @Nullable Expression where;

  ContentFilter(
      Documents documents,
      @Nullable String header,
      @Nullable String contains,
      @Nullable String where) {
    this.documents = documents;
    this.header = header == null ? null : checked("header", header);
    if (this.header != null && this.header.startsWith(":")) {
      throw new InvalidFieldException("header", "must be NAME:VALUE, or NAME alone");
    }
    lowerCaseText =
        contains == null ? null : checked("contains", contains).toLowerCase(Locale.ROOT);
    this.where = where == null ? null : Expression.condition("where", where);
  }

  private static String checked(String field, String text) {
    if (text.isBlank() || text.length() > MAX_TEXT) {
      throw new InvalidFieldException(field, "must be from 1 to " + MAX_TEXT + " characters");
    }
    return text.strip();
  }

  /** False if {@link #test} never looks at the value, which then need not be loaded. */
  public boolean readsValue() {
    return lowerCaseText != null || (where != null && where.reads("value"));
  }

  /**
   * Tests one payload.
   *
   * @throws RegistryUnavailableException if the answer depends on a schema that cannot be had now
   */
  public Result test(Payload payload) {
    try {
      boolean matches =
          (header == null || hasHeader(payload, header))
              && (lowerCaseText == null || valueHolds(payload, lowerCaseText))
              && (where == null || where.test(new Variables(documents, payload)));
      return matches ? Result.MATCH : Result.NO_MATCH;
    } catch (ContentException e) {
      return Result.NOT_APPLICABLE;
    }
  }

  /** Names may hold colons too, so the header's own name decides where the value starts. */
  private static boolean hasHeader(Payload payload, String wanted) {
    for (Header each : payload.headers()) {
      String name = each.name();
      if (wanted.regionMatches(true, 0, name, 0, name.length())) {
        String rest = wanted.substring(name.length()).stripLeading();
        String text = requireNonNullElse(each.text(), "").strip();
        if (rest.isEmpty() || (rest.startsWith(":") && rest.substring(1).strip().equals(text))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean valueHolds(Payload payload, String wanted) {
    if (payload.value() == null) {
      return false;
    }
    Predicate<String> holds = text -> text.toLowerCase(Locale.ROOT).contains(wanted);
    if (documents.schemaOf(payload, Part.VALUE) != null) {
      Object tree = documents.open(payload, Part.VALUE).read(null);
      return holds.test(Trees.json(tree)) || Trees.anyString(tree, holds);
    }
    String text = new String(payload.value(), UTF_8);
    if (holds.test(text)) {
      return true;
    }
    try {
      // Only an escape can hide text in JSON.
      return text.indexOf('\\') >= 0
          && Trees.anyString(documents.open(payload, Part.VALUE).read(null), holds);
    } catch (ContentException notJson) {
      return false;
    }
  }
}
