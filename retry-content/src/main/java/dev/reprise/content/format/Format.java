package dev.reprise.content.format;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An encoding of {@linkplain Trees trees}. Its methods throw {@link ContentException}. */
public interface Format {
  /** As REST gives it. */
  String name();

  /**
   * Reads a whole value.
   *
   * @param fields if given, other top-level fields may be left out
   */
  Object read(byte[] bytes, @Nullable Set<String> fields);

  /**
   * Changes one field in bytes that {@link #read} accepts.
   *
   * @param value null to remove the field
   */
  byte[] edit(byte[] bytes, Pointer pointer, @Nullable Object value);
}
