package dev.reprise.wire.internal;

import dev.reprise.wire.Header;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads the header values that Spring's mapper wrote as JSON. It does that for a UUID, a duration,
 * a content type and the like, and for all text if told to, and lists them in one more header.
 */
public final class JsonHeaders {
  private static final String TYPES = "spring_json_header_types";

  /** No content type starts with a quote, so these are decoded even if the list was lost. */
  private static final Pattern CONTENT_TYPE = Pattern.compile("(?i)content-?type");

  private JsonHeaders() {}

  /**
   * The same headers in the same order, each with the text that its writer meant. For interpreting
   * only: what is stored or passed on to Kafka keeps its bytes.
   */
  public static List<Header> decoded(List<Header> headers) {
    for (Header header : headers) {
      if (mayBeJson(header)) {
        Map<String, String> types = types(headers);
        return headers.stream().map(each -> decoded(each, types)).toList();
      }
    }
    return headers;
  }

  /** Only our own headers are known to mean a comma-separated list by an array. */
  private static boolean mayBeJson(Header header) {
    byte[] value = header.value();
    return value != null
        && value.length > 1
        && (value[0] == '"' || (value[0] == '[' && JobHeader.isReserved(header.name())));
  }

  private static Header decoded(Header header, Map<String, String> types) {
    String type = types.get(header.name());
    if (!mayBeJson(header) || (type == null && !CONTENT_TYPE.matcher(header.name()).matches())) {
      return header;
    }
    try {
      boolean isText = String.class.getName().equals(type);
      return Header.of(header.name(), Json.read(header.value(), in -> text(in, isText)));
    } catch (WireFormatException _) {
      // The mapper also lists text that it wrote as it is, which may start with anything.
      return header;
    }
  }

  private static String text(JsonParser in, boolean isText) {
    String text =
        isText || in.currentToken() != JsonToken.START_ARRAY
            ? Json.string(in)
            : String.join(",", Json.strings(in));
    if (in.nextToken() != null) {
      throw new WireFormatException("more follows the value");
    }
    return text;
  }

  private static Map<String, String> types(List<Header> headers) {
    for (Header header : headers.reversed()) {
      if (header.name().equals(TYPES)) {
        try {
          return Json.read(header.value(), JsonHeaders::types);
        } catch (WireFormatException _) {
          break;
        }
      }
    }
    return Map.of();
  }

  private static Map<String, String> types(JsonParser in) {
    Map<String, String> types = new HashMap<>();
    for (String name = Json.first(in); name != null; name = Json.next(in)) {
      types.put(name, Json.string(in));
    }
    return types;
  }
}
