package dev.reprise.wire.internal;

import static java.util.stream.Collectors.toSet;

import dev.reprise.wire.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * The headers that carry a trace. Kafka's instrumentation removes them from a record that is sent,
 * and appends its own. So they differ between two sends of one job, and a dispatch needs copies of
 * the job's for them to reach its handler.
 */
public final class TraceHeaders {
  /** Those of W3C, Zipkin, Jaeger, OpenTracing, X-Ray, Datadog, Elastic, New Relic and others. */
  private static final Pattern NAME =
      Pattern.compile(
          "traceparent|tracestate|baggage|b3|x-b3-.*|uber-trace-id|uberctx-.*|ot-tracer-.*"
              + "|ot-baggage-.*|x-amzn-trace-id|x-datadog-.*|dd-pathway-ctx.*|elasticapmtraceparent"
              + "|newrelic|sw8.*|x-cloud-trace-context|sentry-trace",
          Pattern.CASE_INSENSITIVE);

  /** Four times what W3C allows baggage. More would use up a dispatch's room for its header. */
  private static final int MAX_COPIED_BYTES = 32 << 10;

  /** About what a copy takes besides its name and value. */
  private static final int COPY_OVERHEAD = 32;

  /** A header, and its index among the job's. */
  record Copy(int index, Header header) {}

  private TraceHeaders() {}

  public static List<Header> without(List<Header> headers) {
    return headers.stream().filter(header -> !carriesTrace(header)).toList();
  }

  private static boolean carriesTrace(Header header) {
    return NAME.matcher(header.name()).matches();
  }

  /** Writes nothing for a job that has no such headers. */
  static void writeCopies(JsonGenerator out, String field, List<Header> headers) {
    List<Copy> copies = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < headers.size(); i++) {
      Header header = headers.get(i);
      if (carriesTrace(header)) {
        copies.add(new Copy(i, header));
        bytes +=
            COPY_OVERHEAD
                + header.name().length()
                + (header.value() == null ? 0 : header.value().length);
      }
    }
    if (copies.isEmpty() || bytes > MAX_COPIED_BYTES) {
      return;
    }
    out.writeArrayPropertyStart(field);
    for (Copy copy : copies) {
      out.writeStartObject();
      out.writeNumberProperty("index", copy.index());
      out.writeStringProperty("name", copy.header().name());
      if (copy.header().value() != null) {
        out.writeBinaryProperty("value", copy.header().value());
      }
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  static List<Copy> readCopies(JsonParser in) {
    Json.expect(in, JsonToken.START_ARRAY);
    List<Copy> copies = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      Integer index = null;
      String name = null;
      byte[] value = null;
      for (String field = Json.first(in); field != null; field = Json.next(in)) {
        switch (field) {
          case "index" -> index = in.getIntValue();
          case "name" -> name = Json.string(in);
          case "value" -> value = in.getBinaryValue();
          default -> in.skipChildren();
        }
      }
      copies.add(
          new Copy(Json.required(index, "index"), new Header(Json.required(name, "name"), value)));
    }
    return copies;
  }

  /** The headers with the copies in their places, whether the originals are there or not. */
  static List<Header> restore(List<Header> headers, List<Copy> copies) {
    Set<String> copied = copies.stream().map(copy -> copy.header().name()).collect(toSet());
    List<Header> restored = new ArrayList<>(headers);
    restored.removeIf(header -> copied.contains(header.name()));
    for (Copy copy : copies) {
      restored.add(Math.clamp(copy.index(), 0, restored.size()), copy.header());
    }
    return restored;
  }
}
