package dev.reprise.content;

import dev.reprise.content.expression.Expression;
import dev.reprise.content.expression.Variables;
import dev.reprise.content.format.ContentException;
import dev.reprise.content.format.Document;
import dev.reprise.content.format.Pointer;
import dev.reprise.content.registry.Documents;
import dev.reprise.content.registry.Part;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Payload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sets and removes fields of values, and leaves the rest of their bytes as they were. */
public final class FieldEditor {
  private static final int MAX_FIELDS = 50;
  private static final int MAX_VALUE_BYTES = 16 << 20;

  /** A value may double and gain this much, which bounds the memory of a replay's batch. */
  private static final int GROWTH_BYTES = 32 << 10;

  private final Documents documents;
  private final Map<Pointer, Expression> sets = new LinkedHashMap<>();
  private final List<Pointer> removals;

  FieldEditor(Documents documents, Map<String, String> setFields, List<String> removeFields) {
    this.documents = documents;
    checkCount("setFields", setFields.size());
    checkCount("removeFields", removeFields.size());
    // Last first, so that no removal from a list shifts another's index.
    removals =
        removeFields.stream()
            .map(text -> Pointer.parse("removeFields", text))
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList();
    setFields.forEach(this::addSet);
  }

  private static void checkCount(String field, int count) {
    if (count > MAX_FIELDS) {
      throw new InvalidFieldException(field, "may name at most " + MAX_FIELDS + " fields");
    }
  }

  private void addSet(String text, String source) {
    Pointer pointer = Pointer.parse("setFields", text);
    if (removals.stream().anyMatch(pointer::isWithin)) {
      throw InvalidFieldException.of("setFields", text, "would be removed again by removeFields");
    }
    if (sets.keySet().stream().anyMatch(set -> set.isWithin(pointer) || pointer.isWithin(set))) {
      throw InvalidFieldException.of("setFields", text, "overlaps another field that is set");
    }
    try {
      sets.put(pointer, Expression.of("setFields", source));
    } catch (InvalidFieldException e) {
      throw new InvalidFieldException("setFields", pointer + ": " + e.problem());
    }
  }

  /**
   * The edited value. Every expression sees the payload as it is given.
   *
   * @throws InvalidFieldException if this value cannot be edited; it quotes nothing of the payload
   * @throws RegistryUnavailableException if its schema cannot be had now
   */
  public byte[] apply(Payload payload) {
    Document original;
    Object tree;
    try {
      original = documents.open(payload, Part.VALUE);
      tree = original.read(null);
    } catch (ContentException e) {
      throw new InvalidFieldException("value", e.reason());
    }
    int limit = Math.min(MAX_VALUE_BYTES, 2 * original.size() + GROWTH_BYTES);
    var variables = new Variables(documents, payload, tree);
    Document edited = original;
    for (var set : sets.entrySet()) {
      Pointer pointer = set.getKey();
      try {
        Object value = set.getValue().evaluate(variables);
        if (value != null && !value.equals(pointer.find(tree))) {
          edited = edited.with(pointer, value);
        }
        if (edited.size() > limit) {
          throw new ContentException("the value would pass 16 MB, or twice its size and 32 KB");
        }
      } catch (ContentException e) {
        throw new InvalidFieldException("setFields", pointer + ": " + e.reason());
      }
    }
    for (Pointer pointer : removals) {
      try {
        edited = edited.with(pointer, null);
      } catch (ContentException e) {
        throw new InvalidFieldException("removeFields", pointer + ": " + e.reason());
      }
    }
    try {
      // An edit can nest or enlarge a value past what can be read.
      edited.read(null);
    } catch (ContentException e) {
      throw new InvalidFieldException("setFields", "after the edit, " + e.reason());
    }
    return edited.bytes();
  }
}
