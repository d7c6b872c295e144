package dev.reprise.wire;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * Where a job's record was first consumed. Only the topic is certain to be known.
 *
 * @param timestamp the record's, in milliseconds since the epoch
 * @param group the consumer group that failed on it
 * @param trace propagation headers, such as {@code traceparent}, that name the failed span. They
 *     travel here because the job's own headers stay as they are.
 */
public record Origin(
    String topic,
    @Nullable Integer partition,
    @Nullable Long offset,
    @Nullable Long timestamp,
    @Nullable String group,
    Map<String, String> trace) {

  private static final int MAX_NAME = 255;
  private static final int MAX_TRACE_FIELDS = 8;
  private static final int MAX_TRACE_VALUE = 512;

  public Origin {
    topic = Text.bounded(topic, MAX_NAME);
    group = Text.boundedOrNull(group, MAX_NAME);
    Map<String, String> kept = new HashMap<>();
    trace.forEach((name, value) -> {
      if (kept.size() < MAX_TRACE_FIELDS) {
        kept.put(Text.bounded(name, MAX_NAME), Text.bounded(value, MAX_TRACE_VALUE));
      }
    });
    trace = Map.copyOf(kept);
  }

  /** An origin with no trace context. */
  public Origin(
      String topic,
      @Nullable Integer partition,
      @Nullable Long offset,
      @Nullable Long timestamp,
      @Nullable String group) {
    this(topic, partition, offset, timestamp, group, Map.of());
  }

  /** Reads the JSON form, or throws {@link WireFormatException}. */
  public static Origin fromJson(byte[] json) {
    return Json.read(json, Origin::read);
  }

  public byte[] toJson() {
    return Json.write(this::write);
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

  void write(JsonGenerator out) {
    out.writeStringProperty("topic", topic);
    if (partition != null) {
      out.writeNumberProperty("partition", partition);
    }
    if (offset != null) {
      out.writeNumberProperty("offset", offset);
    }
    if (timestamp != null) {
      out.writeNumberProperty("timestamp", timestamp);
    }
    Json.optional(out, "group", group);
    if (!trace.isEmpty()) {
      out.writeObjectPropertyStart("trace");
      trace.forEach(out::writeStringProperty);
      out.writeEndObject();
    }
  }
}
