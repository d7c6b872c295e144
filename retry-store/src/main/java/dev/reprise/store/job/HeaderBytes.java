package dev.reprise.store.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.reprise.wire.Header;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a job's headers: null if there are none, else each name and value as a
 * big-endian 32-bit length and its bytes. A null value has the length -1.
 */
public final class HeaderBytes {
  private HeaderBytes() {}

  public static byte @Nullable [] encode(List<Header> headers) {
    if (headers.isEmpty()) {
      return null;
    }
    List<byte @Nullable []> parts = new ArrayList<>();
    for (Header header : headers) {
      parts.add(header.name().getBytes(UTF_8));
      parts.add(header.value());
    }
    var out =
        ByteBuffer.allocate(parts.stream().mapToInt(p -> 4 + (p == null ? 0 : p.length)).sum());
    for (byte[] part : parts) {
      if (part == null) {
        out.putInt(-1);
      } else {
        out.putInt(part.length).put(part);
      }
    }
    return out.array();
  }

  public static List<Header> decode(byte @Nullable [] stored) {
    if (stored == null) {
      return List.of();
    }
    List<Header> headers = new ArrayList<>();
    for (var in = ByteBuffer.wrap(stored); in.hasRemaining(); ) {
      headers.add(new Header(new String(requireNonNull(part(in)), UTF_8), part(in)));
    }
    return Collections.unmodifiableList(headers);
  }

  private static byte @Nullable [] part(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0) {
      return null;
    }
    byte[] part = new byte[length];
    in.get(part);
    return part;
  }
}
