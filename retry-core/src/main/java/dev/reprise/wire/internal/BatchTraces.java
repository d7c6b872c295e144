package dev.reprise.wire.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The {@link TracePatterns} of one batch. Each is written once, and later ones give its number. */
final class BatchTraces {
  /** What a batch's traces may come to when they are filled in. */
  private static final int MAX_CHARS = 8 << 20;

  private final Map<String, Integer> written = new HashMap<>();
  private final List<String> read = new ArrayList<>();
  private long chars;

  void write(String pattern, JsonGenerator out) {
    Integer earlier = written.putIfAbsent(pattern, written.size());
    if (earlier == null) {
      out.writeString(pattern);
    } else {
      out.writeNumber(earlier);
    }
  }

  String readPattern(JsonParser in) {
    if (in.currentToken() == JsonToken.VALUE_STRING) {
      read.add(in.getString());
      return read.getLast();
    }
    int number = in.getIntValue();
    if (number < 0 || number >= read.size()) {
      throw new WireFormatException("error.trace names no earlier trace of the batch");
    }
    return read.get(number);
  }

  String fill(String pattern, @Nullable String message) {
    String trace = TracePatterns.fill(pattern, message);
    chars += trace.length();
    if (chars > MAX_CHARS) {
      throw new WireFormatException("the batch's traces come to over 8 MB");
    }
    return trace;
  }
}
