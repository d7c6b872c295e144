package dev.reprise.worker.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Header;
import dev.reprise.wire.internal.JsonHeaders;
import dev.reprise.worker.Attempt;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.AsyncRequestProducer;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.jspecify.annotations.Nullable;

/** Turns attempts into requests. */
final class Requests {
  private static final String CONTENT_TYPE = "Content-Type";
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern PADDING = Pattern.compile("\\A[ \\t]++|(?<!\\s)[ \\t\\r\\n]++\\z");
  private static final Pattern OURS =
      Pattern.compile(
          "content-length|transfer-encoding|connection|upgrade|expect|idempotency-key"
              + "|reprise-(id|attempt)|webhook-(id|timestamp|signature)",
          Pattern.CASE_INSENSITIVE);

  private final Target target;
  private final String method;
  private final boolean idempotent;
  private final Map<String, String> configured = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> forwarded = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final @Nullable Signer signer;

  Requests(HttpSettings settings) {
    target = new Target(settings.url());
    method = settings.method().strip().toUpperCase(Locale.ROOT);
    if (!method.matches("GET|HEAD|POST|PUT|PATCH|DELETE")) {
      throw InvalidFieldException.of(
          "http.method", method, "is not GET, HEAD, POST, PUT, PATCH or DELETE");
    }
    idempotent = Method.isIdempotent(method);
    settings
        .headers()
        .forEach((name, text) ->
            configured.put(checkName("http.headers", name), checkValue(name, text)));
    settings
        .forwardHeaders()
        .forEach(name -> forwarded.add(checkName("http.forward-headers", name)));
    if (forwarded.contains("Host")) {
      throw new InvalidFieldException("http.forward-headers", "a job cannot choose the Host");
    }
    configured.keySet().forEach(forwarded::remove);
    forwarded.remove(CONTENT_TYPE);
    signer = settings.signingSecret() == null ? null : new Signer(settings.signingSecret());
  }

  /** Whether HTTP defines these requests' method as harmless to repeat. */
  boolean areIdempotent() {
    return idempotent;
  }

  AsyncRequestProducer of(Attempt attempt) {
    var request = new BasicHttpRequest(method, target.of(attempt));
    boolean hasBody = !method.equals("GET") && !method.equals("HEAD");
    byte[] body = hasBody ? requireNonNullElse(attempt.value(), new byte[0]) : new byte[0];
    String key = attempt.idempotencyKey();
    request.addHeader("Idempotency-Key", key);
    request.addHeader("Reprise-Id", Percent.reversibly(attempt.id().getBytes(UTF_8)));
    request.addHeader("Reprise-Attempt", attempt.number());
    configured.forEach(request::addHeader);
    forward(attempt, request);
    if (hasBody && !configured.containsKey(CONTENT_TYPE)) {
      request.addHeader(CONTENT_TYPE, contentType(attempt, body));
    }
    if (!request.containsHeader(HttpHeaders.ACCEPT_ENCODING)) {
      // Without it, a server may use any encoding that it likes.
      request.addHeader(HttpHeaders.ACCEPT_ENCODING, "identity");
    }
    if (signer != null) {
      long now = Instant.now().getEpochSecond();
      request.addHeader("webhook-id", key);
      request.addHeader("webhook-timestamp", now);
      request.addHeader("webhook-signature", signer.sign(key, now, body));
    }
    return new BasicRequestProducer(
        request, hasBody ? new BasicAsyncEntityProducer(body, null) : null);
  }

  private void forward(Attempt attempt, HttpRequest request) {
    for (Header header : JsonHeaders.decoded(attempt.payload().headers())) {
      if (header.value() != null && forwarded.contains(header.name())) {
        request.addHeader(header.name(), Percent.ifUnprintable(trimmed(header.value())));
      }
    }
  }

  /** HTTP drops spaces around a value, and a line's end there is a slip of whoever typed it. */
  private static byte[] trimmed(byte[] value) {
    return PADDING.matcher(new String(value, ISO_8859_1)).replaceAll("").getBytes(ISO_8859_1);
  }

  private static String contentType(Attempt attempt, byte[] body) {
    // The second is Spring's name for it.
    for (String name : List.of(CONTENT_TYPE, "contentType")) {
      String given = attempt.header(name).orElse("").strip();
      if (!given.isEmpty()) {
        return Percent.ifUnprintable(given.getBytes(UTF_8));
      }
    }
    int first = 0;
    while (first < body.length && Character.isWhitespace(body[first])) {
      first++;
    }
    boolean json = first < body.length && (body[first] == '{' || body[first] == '[');
    return json ? "application/json" : "application/octet-stream";
  }

  private static String checkName(String field, String text) {
    String name = text.strip();
    if (!TOKEN.matcher(name).matches()) {
      throw InvalidFieldException.of(field, name, "is not a header's name");
    }
    if (OURS.matcher(name).matches()) {
      throw InvalidFieldException.of(field, name, "is set by the handler itself");
    }
    return name;
  }

  /** A secret that was read from a file often ends with a line break. */
  private static String checkValue(String name, String text) {
    String value = text.strip();
    if (!value.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw new InvalidFieldException(
          "http.headers." + name, "must be one line of printable ASCII");
    }
    return value;
  }
}
