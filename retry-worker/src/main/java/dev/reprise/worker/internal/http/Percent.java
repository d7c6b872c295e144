package dev.reprise.worker.internal.http;

import java.util.HexFormat;
import java.util.function.IntPredicate;

/** Percent-encoding, which keeps a job's bytes from being read as part of a request's syntax. */
final class Percent {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Percent() {}

  /** For one segment of a path, or one value of a query. */
  static String inUrl(byte[] bytes) {
    return encode(bytes, c -> Character.isLetterOrDigit(c) || "-._~".indexOf(c) >= 0);
  }

  /** For a header whose reader always decodes it. */
  static String reversibly(byte[] bytes) {
    return encode(bytes, c -> c != ' ' && c != '%');
  }

  /** For a header that should arrive as it is wherever HTTP allows that. */
  static String ifUnprintable(byte[] bytes) {
    return encode(bytes, c -> true);
  }

  private static String encode(byte[] bytes, IntPredicate kept) {
    var text = new StringBuilder(bytes.length);
    for (byte b : bytes) {
      if (b >= ' ' && b <= '~' && kept.test(b)) {
        text.append((char) b);
      } else {
        HEX.toHexDigits(text.append('%'), b);
      }
    }
    return text.toString();
  }
}
