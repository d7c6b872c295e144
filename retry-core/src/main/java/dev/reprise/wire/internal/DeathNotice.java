package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * Tells whoever reads the DLQ topic that a job has died. It holds no payload and no error message.
 *
 * @param error the name of the last error
 */
public record DeathNotice(
    String queue,
    String id,
    String type,
    String reason,
    int attempts,
    @Nullable String error,
    Instant diedAt) {

  public ProducerRecord<byte[], byte[]> toRecord(String topic) {
    return new ProducerRecord<>(topic, (queue + "/" + id).getBytes(UTF_8), Json.write(this::write));
  }

  private void write(JsonGenerator out) {
    out.writeNumberProperty("v", Json.VERSION);
    out.writeStringProperty("queue", queue);
    out.writeStringProperty("id", id);
    out.writeStringProperty("type", type);
    out.writeStringProperty("reason", reason);
    out.writeNumberProperty("attempts", attempts);
    Json.optional(out, "error", error);
    out.writeStringProperty("diedAt", diedAt.toString());
  }
}
