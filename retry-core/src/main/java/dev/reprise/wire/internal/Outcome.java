package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.policy.Failure;
import java.util.Locale;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * What became of one {@link Dispatch}. On the outcomes topic the ticket is the key, and the rest is
 * JSON. Times are milliseconds since the epoch, and serve the history alone.
 *
 * @param failure present exactly when the kind is {@link Kind#FAILED}
 * @param attempt the number of the attempt that ran; 0 stands for the job's next one
 * @param dueAt when that attempt was due, which only the worker knows of a retry that it kept
 * @param retryAt when the worker will itself run the next attempt, under the same ticket
 * @param suspicion of a returned job: how far it is suspected of having killed a worker
 */
public record Outcome(
    String ticket,
    Kind kind,
    @Nullable String worker,
    @Nullable Long startedAt,
    @Nullable Long endedAt,
    @Nullable Failure failure,
    byte @Nullable [] result,
    int attempt,
    @Nullable Long dueAt,
    @Nullable Long retryAt,
    int suspicion) {

  /** The bytes of a result that the history keeps. */
  public static final int MAX_KEPT_RESULT = 4096;

  /**
   * The largest result that a follow-on job can be given; in Base64 it still fits a 1 MB record.
   */
  public static final int MAX_PASSED_RESULT = 512 * 1024;

  private static final int MAX_WORKER = 200;

  /** The last two kinds mean that no handler ran, and spend no attempt. */
  public enum Kind {
    SUCCEEDED,
    FAILED,
    /** This worker has no handler for the type. */
    UNHANDLED,
    /** Handed back because the queue is paused or the deadline has passed. */
    RETURNED;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
      return label;
    }

    private static Kind ofLabel(String label) {
      for (Kind kind : values()) {
        if (kind.label.equalsIgnoreCase(label.strip())) {
          return kind;
        }
      }
      throw new WireFormatException("outcome must be succeeded, failed, unhandled or returned");
    }
  }

  public Outcome {
    if ((kind == Kind.FAILED) != (failure != null)) {
      throw new WireFormatException("error must be given if, and only if, the outcome is failed");
    }
    if (retryAt != null && kind != Kind.FAILED) {
      throw new WireFormatException("retryAt is only for a failure");
    }
  }

  /** An outcome that needs no {@link Terms}. */
  public Outcome(
      String ticket,
      Kind kind,
      @Nullable String worker,
      @Nullable Long startedAt,
      @Nullable Long endedAt,
      @Nullable Failure failure,
      byte @Nullable [] result) {
    this(ticket, kind, worker, startedAt, endedAt, failure, result, 0, null, null, 0);
  }

  /** Whether a handler ran, and so an attempt was spent. */
  public boolean ran() {
    return kind == Kind.SUCCEEDED || kind == Kind.FAILED;
  }

  /** A failure of which nothing else is known. */
  public static Outcome failed(String ticket, Failure failure) {
    return new Outcome(ticket, Kind.FAILED, null, null, null, failure, null);
  }

  /** The record, on a partition that the producer picks if {@code partition} is null. */
  public ProducerRecord<byte[], byte[]> toRecord(String topic, @Nullable Integer partition) {
    return new ProducerRecord<>(
        topic,
        partition,
        ticket.getBytes(UTF_8),
        Json.write(out -> {
          out.writeNumberProperty("v", Json.VERSION);
          write(null, out);
        }));
  }

  /** Reads an outcome's JSON, or throws {@link WireFormatException}. */
  public static Outcome read(String ticket, byte @Nullable [] json) {
    return Json.read(json, in -> read(ticket, new BatchTraces(), in));
  }

  void write(@Nullable BatchTraces traces, JsonGenerator out) {
    out.writeStringProperty("outcome", kind.label);
    Json.optional(out, "worker", worker);
    if (startedAt != null) {
      out.writeNumberProperty("startedAt", startedAt);
    }
    if (endedAt != null) {
      out.writeNumberProperty("endedAt", endedAt);
    }
    if (failure != null) {
      out.writeObjectPropertyStart("error");
      FailureJson.write(failure, traces, out);
      out.writeEndObject();
    }
    if (result != null) {
      out.writeBinaryProperty("result", result);
    }
    if (attempt > 0) {
      out.writeNumberProperty("attempt", attempt);
    }
    if (dueAt != null) {
      out.writeNumberProperty("dueAt", dueAt);
    }
    if (retryAt != null) {
      out.writeNumberProperty("retryAt", retryAt);
    }
    if (suspicion > 0) {
      out.writeNumberProperty("suspicion", suspicion);
    }
  }

  /** With no key, this reads an item of a batch, which names its ticket and has no version. */
  static Outcome read(@Nullable String key, BatchTraces traces, JsonParser in) {
    int version = key == null ? Json.VERSION : 0;
    String ticket = key;
    int attempt = 0;
    Long dueAt = null;
    Long retryAt = null;
    int suspicion = 0;
    Kind kind = null;
    String worker = null;
    Long startedAt = null;
    Long endedAt = null;
    Failure failure = null;
    byte[] result = null;
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "v" -> version = in.getIntValue();
        case "outcome" -> kind = Kind.ofLabel(Json.string(in));
        case "worker" -> worker = Text.bounded(Json.string(in), MAX_WORKER);
        case "startedAt" -> startedAt = Json.millis(in);
        case "endedAt" -> endedAt = Json.millis(in);
        case "error" -> failure = FailureJson.read(traces, in);
        case "ticket" -> ticket = key == null ? Json.string(in) : key;
        case "attempt" -> attempt = in.getIntValue();
        case "dueAt" -> dueAt = Json.millis(in);
        case "retryAt" -> retryAt = Json.millis(in);
        case "suspicion" -> suspicion = Math.clamp(in.getIntValue(), 0, Short.MAX_VALUE);
        case "result" -> result = in.getBinaryValue();
        default -> in.skipChildren();
      }
    }
    Json.checkVersion(version);
    return new Outcome(
        Json.required(ticket, "ticket"),
        Json.required(kind, "outcome"),
        worker,
        startedAt,
        endedAt,
        failure,
        result,
        attempt,
        dueAt,
        retryAt,
        suspicion);
  }
}
