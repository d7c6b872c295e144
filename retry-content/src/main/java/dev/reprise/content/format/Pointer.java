package dev.reprise.content.format;

import dev.reprise.policy.InvalidFieldException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON pointer (RFC 6901) to a field, as the names that lead there. */
public record Pointer(List<String> names) implements Comparable<Pointer> {
  private static final int MAX_LENGTH = 200;
  private static final Pattern INDEX = Pattern.compile("0|[1-9][0-9]{0,8}");
  private static final Pattern FAULT = Pattern.compile("~(?![01])|[\\p{Cntrl}\\p{Cs}]");

  /** Throws {@link InvalidFieldException} for this field of a request. */
  public static Pointer parse(String field, String typed) {
    String text = typed.strip();
    if (!text.startsWith("/") || text.endsWith("/") || FAULT.matcher(text).find()) {
      throw InvalidFieldException.of(
          field, text, "is no JSON pointer to a field, such as /status or /items/0/sku");
    }
    if (text.length() > MAX_LENGTH) {
      throw InvalidFieldException.of(field, text, "is over " + MAX_LENGTH + " characters");
    }
    return new Pointer(
        Stream.of(text.substring(1).split("/", -1))
            .map(name -> name.replace("~1", "/").replace("~0", "~"))
            .toList());
  }

  /** Whether it leads to the same field as the other, or to one inside that. */
  public boolean isWithin(Pointer other) {
    int length = other.names.size();
    return names.size() >= length && names.subList(0, length).equals(other.names);
  }

  /** Null if the tree has no such field. */
  public @Nullable Object find(Object tree) {
    if (names.isEmpty()) {
      return tree;
    }
    Object child =
        switch (tree) {
          case Map<?, ?> map -> map.get(first());
          case List<?> list when index() >= 0 && index() < list.size() -> list.get(index());
          default -> null;
        };
    return child == null ? null : rest().find(child);
  }

  String first() {
    return names.getFirst();
  }

  Pointer rest() {
    return new Pointer(names.subList(1, names.size()));
  }

  boolean isEmpty() {
    return names.isEmpty();
  }

  /** The first name as a place in a list, or -1. */
  int index() {
    return INDEX.matcher(first()).matches() ? Integer.parseInt(first()) : -1;
  }

  /** Refuses to set an element that a list lacks, except by {@code -}, which adds one. */
  void checkAppends() {
    if (!first().equals("-")) {
      throw new ContentException("the list has no element '" + first() + "'");
    }
  }

  /** The value inside the objects and lists that this pointer leads through. */
  Object wrap(Object value) {
    if (names.isEmpty()) {
      return value;
    }
    if (index() >= 0) {
      throw new ContentException("there is no list with an element '" + first() + "'");
    }
    Object inner = rest().wrap(value);
    return first().equals("-") ? List.of(inner) : Map.of(first(), inner);
  }

  /** Puts indexes in their numerical order. */
  @Override
  public int compareTo(Pointer other) {
    return Arrays.compare(
        names.toArray(String[]::new),
        other.names.toArray(String[]::new),
        Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
  }

  @Override
  public String toString() {
    var text = new StringBuilder();
    names.forEach(name -> text.append('/').append(name.replace("~", "~0").replace("/", "~1")));
    return text.toString();
  }
}
