package dev.reprise.wire.internal;

import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * A due job on a tier topic: the user's record and then one header, {@value #HEADER}. Times are
 * milliseconds since the epoch, on the database's clock.
 *
 * @param ticket opaque to workers, who give it back as the key of the {@link Outcome}
 * @param attempt the number of this attempt in the job's whole history
 * @param maxAttempts the number of the last attempt that the policy allows; null if unlimited
 * @param deadline the attempt must not start after this
 * @param passResult whether a follow-on job takes the result as its value
 * @param terms null from a scheduler of release 0.1
 */
public record Dispatch(
    String ticket,
    String queue,
    String id,
    String type,
    int attempt,
    @Nullable Integer maxAttempts,
    long dueAt,
    long timeoutMillis,
    @Nullable Long deadline,
    @Nullable Origin origin,
    boolean passResult,
    Payload payload,
    @Nullable Terms terms) {

  public static final String HEADER = "reprise-dispatch";

  /** The attempt after this one, for a worker that runs it itself. */
  public Dispatch next(long due) {
    return new Dispatch(
        ticket,
        queue,
        id,
        type,
        attempt + 1,
        maxAttempts,
        due,
        timeoutMillis,
        deadline,
        origin,
        passResult,
        payload,
        terms);
  }

  public ProducerRecord<byte[], byte[]> toRecord(String topic, int partition) {
    ProducerRecord<byte[], byte[]> record = payload.toRecord(topic, partition);
    record.headers().add(HEADER, Json.write(this::write));
    return record;
  }

  /**
   * Reads a tier topic's record, or throws {@link WireFormatException}. Headers after ours were
   * added on the way, by an interceptor or a tracing agent, and are not the job's.
   */
  public static Dispatch read(ConsumerRecord<byte[], byte[]> record) {
    Payload whole = Payload.of(record);
    List<Header> headers = whole.headers();
    for (int i = headers.size() - 1; i >= 0; i--) {
      if (headers.get(i).name().equals(HEADER)) {
        var payload = new Payload(whole.key(), whole.value(), headers.subList(0, i));
        return Json.read(headers.get(i).value(), in -> read(in, payload));
      }
    }
    throw new WireFormatException("it has no header " + HEADER);
  }

  private void write(JsonGenerator out) {
    out.writeNumberProperty("v", Json.VERSION);
    out.writeStringProperty("ticket", ticket);
    out.writeStringProperty("queue", queue);
    out.writeStringProperty("id", id);
    out.writeStringProperty("type", type);
    out.writeNumberProperty("attempt", attempt);
    if (maxAttempts != null) {
      out.writeNumberProperty("maxAttempts", maxAttempts);
    }
    out.writeNumberProperty("dueAt", dueAt);
    out.writeNumberProperty("timeoutMs", timeoutMillis);
    if (deadline != null) {
      out.writeNumberProperty("deadline", deadline);
    }
    if (origin != null) {
      out.writeObjectPropertyStart("origin");
      Origins.write(origin, out);
      out.writeEndObject();
    }
    if (passResult) {
      out.writeBooleanProperty("passResult", true);
    }
    if (terms != null) {
      out.writeObjectPropertyStart("terms");
      terms.write(out);
      out.writeEndObject();
    }
    TraceHeaders.writeCopies(out, "traceHeaders", payload.headers());
  }

  private static Dispatch read(JsonParser in, Payload payload) {
    int version = 0;
    String ticket = null;
    String queue = null;
    String id = null;
    String type = null;
    Integer attempt = null;
    Integer maxAttempts = null;
    Long dueAt = null;
    Long timeout = null;
    Long deadline = null;
    Origin origin = null;
    boolean passResult = false;
    Terms terms = null;
    List<Header> headers = payload.headers();
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "v" -> version = in.getIntValue();
        case "ticket" -> ticket = Json.string(in);
        case "queue" -> queue = Json.string(in);
        case "id" -> id = Json.string(in);
        case "type" -> type = Json.string(in);
        case "attempt" -> attempt = in.getIntValue();
        case "maxAttempts" -> maxAttempts = in.getIntValue();
        case "dueAt" -> dueAt = Json.millis(in);
        case "timeoutMs" -> timeout = Json.millis(in);
        case "deadline" -> deadline = Json.millis(in);
        case "origin" -> origin = Origins.read(in);
        case "passResult" -> passResult = in.getBooleanValue();
        case "terms" -> terms = Terms.read(in);
        case "traceHeaders" -> headers = TraceHeaders.restore(headers, TraceHeaders.readCopies(in));
        default -> in.skipChildren();
      }
    }
    Json.checkVersion(version);
    return new Dispatch(
        Json.required(ticket, "ticket"),
        Json.required(queue, "queue"),
        Json.required(id, "id"),
        Json.required(type, "type"),
        Json.required(attempt, "attempt"),
        maxAttempts,
        Json.required(dueAt, "dueAt"),
        Json.required(timeout, "timeoutMs"),
        deadline,
        origin,
        passResult,
        new Payload(payload.key(), payload.value(), headers),
        terms);
  }
}
