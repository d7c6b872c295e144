package dev.reprise.wire.internal;

import dev.reprise.wire.Origin;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/** An {@link Origin} as dispatches and the store hold it. */
public final class Origins {
  private Origins() {}

  /** Reads the JSON form, or throws {@link WireFormatException}. */
  public static Origin fromJson(byte[] json) {
    return Json.read(json, Origins::read);
  }

  public static byte[] toJson(Origin origin) {
    return Json.write(out -> write(origin, out));
  }

  static Origin read(JsonParser in) {
    String topic = null;
    String group = null;
    Integer partition = null;
    Long offset = null;
    Long timestamp = null;
    Map<String, String> trace = new HashMap<>();
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "topic" -> topic = Json.string(in);
        case "partition" -> partition = in.getIntValue();
        case "offset" -> offset = in.getLongValue();
        case "timestamp" -> timestamp = in.getLongValue();
        case "group" -> group = Json.string(in);
        case "trace" -> {
          for (String name = Json.first(in); name != null; name = Json.next(in)) {
            trace.put(name, Json.string(in));
          }
        }
        default -> in.skipChildren();
      }
    }
    return new Origin(Json.required(topic, "topic"), partition, offset, timestamp, group, trace);
  }

  static void write(Origin origin, JsonGenerator out) {
    out.writeStringProperty("topic", origin.topic());
    if (origin.partition() != null) {
      out.writeNumberProperty("partition", origin.partition());
    }
    if (origin.offset() != null) {
      out.writeNumberProperty("offset", origin.offset());
    }
    if (origin.timestamp() != null) {
      out.writeNumberProperty("timestamp", origin.timestamp());
    }
    Json.optional(out, "group", origin.group());
    if (!origin.trace().isEmpty()) {
      out.writeObjectPropertyStart("trace");
      origin.trace().forEach(out::writeStringProperty);
      out.writeEndObject();
    }
  }
}
