package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/**
 * The types that a worker has handlers for in one queue. It tells schedulers on the outcomes topic,
 * under the key {@value #KEY}, so that these are admitted however many others there are.
 */
public record HandlerList(String queue, List<String> types) {
  public static final String KEY = "handlers";

  public ProducerRecord<byte[], byte[]> toRecord(String topic) {
    byte[] json =
        Json.write(out -> {
          out.writeNumberProperty("v", Json.VERSION);
          out.writeStringProperty("queue", queue);
          Json.strings(out, "types", types);
        });
    return new ProducerRecord<>(topic, KEY.getBytes(UTF_8), json);
  }

  /** Reads the JSON form, or throws {@link WireFormatException}. */
  public static HandlerList read(byte @Nullable [] json) {
    return Json.read(json, HandlerList::read);
  }

  private static HandlerList read(JsonParser in) {
    int version = 0;
    String queue = null;
    List<String> types = List.of();
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "v" -> version = in.getIntValue();
        case "queue" -> queue = Json.string(in);
        case "types" -> types = Json.strings(in);
        default -> in.skipChildren();
      }
    }
    Json.checkVersion(version);
    return new HandlerList(Json.required(queue, "queue"), types);
  }
}
