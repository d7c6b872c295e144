package dev.reprise.content.registry;

import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import org.jspecify.annotations.Nullable;

/** The key or the value of a record. */
public enum Part {
  KEY("__key_schema_id"),
  VALUE("__value_schema_id");

  private final String schemaHeader;

  Part(String schemaHeader) {
    this.schemaHeader = schemaHeader;
  }

  byte @Nullable [] of(Payload payload) {
    return this == KEY ? payload.key() : payload.value();
  }

  /** The header that names its schema in place of a prefix, or null. */
  byte @Nullable [] schemaHeader(Payload payload) {
    for (Header header : payload.headers().reversed()) {
      if (header.name().equals(schemaHeader)) {
        return header.value();
      }
    }
    return null;
  }
}
