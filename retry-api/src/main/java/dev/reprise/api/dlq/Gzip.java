package dev.reprise.api.dlq;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Compresses bytes in memory. The format's checksum reveals a copy that was cut or changed. */
final class Gzip {
  private Gzip() {}

  static byte[] compress(byte[] bytes) {
    var compressed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(compressed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }

  /** Gives at most {@code limit} bytes. Throws {@link UncheckedIOException} if they are damaged. */
  static byte[] expand(byte[] compressed, int limit) {
    try (var in = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
      return in.readNBytes(limit);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
