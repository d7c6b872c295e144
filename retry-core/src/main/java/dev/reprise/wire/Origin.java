package dev.reprise.wire;

import dev.reprise.wire.internal.Text;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
}
