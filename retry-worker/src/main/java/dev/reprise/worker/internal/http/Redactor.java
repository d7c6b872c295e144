package dev.reprise.worker.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Takes configured credentials out of what a server sends back, since that is kept and shown. */
final class Redactor {
  private static final Pattern SECRET_NAME =
      Pattern.compile("auth|token|key|secret|password|cookie|credential", Pattern.CASE_INSENSITIVE);

  /** Anything shorter would be found in innocent text. */
  private static final int MIN_LENGTH = 8;

  private final List<String> secrets;

  Redactor(Map<String, String> headers) {
    secrets =
        headers.entrySet().stream()
            .filter(header -> SECRET_NAME.matcher(header.getKey()).find())
            .map(header -> header.getValue().strip())
            // Without its scheme, such as Bearer.
            .map(value -> value.substring(value.lastIndexOf(' ') + 1))
            .filter(secret -> secret.length() >= MIN_LENGTH)
            .toList();
  }

  byte[] redact(byte[] bytes) {
    return secrets.isEmpty() ? bytes : redact(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1);
  }

  /** Keeps the length, so that a body which was cut at its limit is still known to be too long. */
  String redact(String text) {
    String clean = text;
    for (String secret : secrets) {
      clean = clean.contains(secret) ? clean.replace(secret, "*".repeat(secret.length())) : clean;
    }
    return clean;
  }
}
