package dev.reprise.worker.internal.http;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.hc.client5.http.entity.DeflateInputStream;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/**
 * A response's body without its {@code Content-Encoding}. The client could decode it too, but would
 * lose the status along with a body that it cannot read.
 *
 * @param bytes as much as could be read, up to one byte more than the limit
 * @param damage why the rest could not be
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Body(byte[] bytes, @Nullable IOException damage) {
  static Body decode(HttpResponse head, byte[] received, int limit) {
    Body body = new Body(received, null);
    if (received.length > 0 && head.containsHeader(HttpHeaders.CONTENT_ENCODING)) {
      for (String coding : codings(head).reversed()) {
        body = body.without(coding, limit);
      }
    }
    return body;
  }

  private static List<String> codings(HttpResponse head) {
    return Stream.of(head.getHeaders(HttpHeaders.CONTENT_ENCODING))
        .flatMap(header -> Stream.of(String.valueOf(header.getValue()).split(",", -1)))
        .map(coding -> coding.strip().toLowerCase(Locale.ROOT))
        // No server stacks more, and each costs a pass over the body.
        .limit(4)
        .toList();
  }

  private Body without(String coding, int limit) {
    var plain = new ByteArrayOutputStream();
    try (InputStream in = decoder(coding, new ByteArrayInputStream(bytes))) {
      // In pieces, so that what came before a break is kept.
      byte[] piece = new byte[8192];
      int count;
      while (plain.size() <= limit
          && (count = in.read(piece, 0, Math.min(piece.length, limit + 1 - plain.size()))) >= 0) {
        plain.write(piece, 0, count);
      }
      return new Body(plain.toByteArray(), damage);
    } catch (IOException e) {
      return new Body(plain.toByteArray(), damage == null ? e : damage);
    }
  }

  private static InputStream decoder(String coding, InputStream in) throws IOException {
    return switch (coding) {
      case "gzip", "x-gzip" -> new GZIPInputStream(in);
      case "deflate" -> new DeflateInputStream(in);
      case "br", "zstd", "compress", "x-compress" ->
          throw new IOException("its Content-Encoding is " + coding + ", not gzip or deflate");
      // Besides identity, servers write such things as none and utf-8 here.
      default -> in;
    };
  }
}
