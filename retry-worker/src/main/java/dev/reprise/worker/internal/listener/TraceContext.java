package dev.reprise.worker.internal.listener;

import static java.util.Objects.requireNonNull;

import dev.reprise.wire.Header;
import dev.reprise.wire.internal.JsonHeaders;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Notes the trace of a first failure, for later attempts to join. */
final class TraceContext {
  /** W3C's and Zipkin's fields. Baggage may hold users' data, and stays in the record's headers. */
  private static final Pattern FIELD = Pattern.compile("(?i)traceparent|tracestate|b3|x-b3-.*");

  private final ObservationRegistry registry;

  TraceContext(ObservationRegistry registry) {
    this.registry = registry;
  }

  /** Empty where the application has no tracing. */
  Map<String, String> ofFailure(ConsumerRecord<?, ?> record) {
    if (registry.getCurrentObservation() != null) {
      return current();
    }
    // A batch, or a container that does not observe: the record's own trace, or else a new one.
    List<Header> headers =
        Arrays.stream(record.headers().toArray())
            .map(header -> new Header(header.key(), header.value()))
            .toList();
    var received = new ReceiverContext<List<Header>>(TraceContext::last);
    received.setCarrier(JsonHeaders.decoded(headers));
    return requireNonNull(
        Observation.createNotStarted("reprise.listener.failure", () -> received, registry)
            .observe(this::current));
  }

  private static @Nullable String last(List<Header> headers, String name) {
    return headers.reversed().stream()
        .filter(header -> header.name().equals(name))
        .findFirst()
        .map(Header::text)
        .orElse(null);
  }

  private Map<String, String> current() {
    Map<String, String> fields = new HashMap<>();
    var sent =
        new SenderContext<Map<String, String>>((carrier, name, value) -> fields.put(name, value));
    sent.setCarrier(fields);
    Observation.start("reprise.listener.handover", () -> sent, registry).stop();
    fields.keySet().removeIf(name -> !FIELD.matcher(name).matches());
    return fields;
  }
}
