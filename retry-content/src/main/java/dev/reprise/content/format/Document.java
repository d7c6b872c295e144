package dev.reprise.content.format;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A key or value in a known format, after the prefix that names its schema, if it has one. */
public record Document(Format format, byte[] prefix, byte[] body) {
  /** As {@link Format#read}. */
  public Object read(@Nullable Set<String> fields) {
    return format.read(body, fields);
  }

  /** As {@link Format#edit}. */
  public Document with(Pointer pointer, @Nullable Object value) {
    return new Document(format, prefix, format.edit(body, pointer, value));
  }

  public int size() {
    return prefix.length + body.length;
  }

  public byte[] bytes() {
    return Splice.of(body, 0, 0, prefix);
  }
}
