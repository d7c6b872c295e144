package dev.reprise.wire.internal;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Reads and writes the protocol's small JSON objects as streams. Unknown fields are skipped. */
final class Json {
  static final int VERSION = 1;

  /** The last millisecond of the year 9999. */
  private static final long MAX_TIME = 253_402_300_799_999L;

  private static final JsonFactory FACTORY = new JsonFactory();

  private Json() {}

  static byte[] write(Consumer<JsonGenerator> fields) {
    var bytes = new ByteArrayOutputStream(0);
    try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
      out.writeStartObject();
      fields.accept(out);
      out.writeEndObject();
    }
    return bytes.toByteArray();
  }

  static void optional(JsonGenerator out, String name, @Nullable String value) {
    if (value != null) {
      out.writeStringProperty(name, value);
    }
  }

  static void strings(JsonGenerator out, String name, Collection<String> values) {
    out.writeArrayPropertyStart(name);
    values.forEach(out::writeString);
    out.writeEndArray();
  }

  static <T> T read(byte @Nullable [] json, Function<JsonParser, T> reader) {
    try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), required(json, "JSON"))) {
      in.nextToken();
      return reader.apply(in);
    } catch (JacksonException e) {
      throw new WireFormatException("malformed JSON, or a field of the wrong type");
    }
  }

  /** Checks that the parser is at an object, and moves to its first field as {@link #next} does. */
  static @Nullable String first(JsonParser in) {
    expect(in, JsonToken.START_OBJECT);
    return next(in);
  }

  /** Moves to the value of the next field that is not null, and gives its name. */
  static @Nullable String next(JsonParser in) {
    for (String name = in.nextName(); name != null; name = in.nextName()) {
      if (in.nextToken() != JsonToken.VALUE_NULL) {
        return name;
      }
    }
    return null;
  }

  static String string(JsonParser in) {
    expect(in, JsonToken.VALUE_STRING);
    return in.getString();
  }

  static List<String> strings(JsonParser in) {
    expect(in, JsonToken.START_ARRAY);
    List<String> values = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      values.add(string(in));
    }
    return values;
  }

  /** A time since the epoch or a length of time, in milliseconds. */
  static long millis(JsonParser in) {
    long millis = in.getLongValue();
    if (millis < 0 || millis > MAX_TIME) {
      throw new WireFormatException(in.currentName() + " is out of range; give milliseconds");
    }
    return millis;
  }

  static void checkVersion(int version) {
    if (version != VERSION) {
      throw new WireFormatException("v must be " + VERSION);
    }
  }

  static <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw new WireFormatException(name + " is missing");
    }
    return value;
  }

  static void expect(JsonParser in, JsonToken token) {
    if (in.currentToken() != token) {
      throw new WireFormatException("expected " + token + " but found " + in.currentToken());
    }
  }
}
