package dev.reprise.content.registry;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a record names its schema: by a number or by a GUID. */
public record SchemaId(@Nullable Integer number, @Nullable UUID guid) {
  private static final byte NUMBER_FOLLOWS = 0;
  private static final byte GUID_FOLLOWS = 1;

  /** Reads one from a prefix or a header, or gives null if the bytes start with none. */
  static @Nullable SchemaId read(ByteBuffer in) {
    byte magic = in.hasRemaining() ? in.get() : -1;
    if (magic == NUMBER_FOLLOWS && in.remaining() >= Integer.BYTES) {
      int number = in.getInt();
      // Ids start at 1, and a key that is a small long starts with five zeros.
      return number > 0 ? new SchemaId(number, null) : null;
    }
    return magic == GUID_FOLLOWS && in.remaining() >= 2 * Long.BYTES
        ? new SchemaId(null, new UUID(in.getLong(), in.getLong()))
        : null;
  }

  String path() {
    return guid == null ? "/schemas/ids/" + number : "/schemas/guids/" + guid;
  }

  @Override
  public String toString() {
    return "schema " + (guid == null ? number : guid);
  }
}
