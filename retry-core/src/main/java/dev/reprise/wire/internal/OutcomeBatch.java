package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Several outcomes in one record of the outcomes topic, whose key is {@value #KEY}. */
public final class OutcomeBatch {
  public static final String KEY = "batch";

  private OutcomeBatch() {}

  public static ProducerRecord<byte[], byte[]> toRecord(
      List<Outcome> outcomes, String topic, int partition) {
    var traces = new BatchTraces();
    byte[] json =
        Json.write(out -> {
          out.writeNumberProperty("v", Json.VERSION);
          out.writeArrayPropertyStart("outcomes");
          for (Outcome outcome : outcomes) {
            out.writeStartObject();
            out.writeStringProperty("ticket", outcome.ticket());
            outcome.write(traces, out);
            out.writeEndObject();
          }
          out.writeEndArray();
        });
    return new ProducerRecord<>(topic, partition, KEY.getBytes(UTF_8), json);
  }

  /** Reads the outcomes in their order, or throws {@link WireFormatException}. */
  public static List<Outcome> read(byte @Nullable [] json) {
    return Json.read(json, OutcomeBatch::read);
  }

  private static List<Outcome> read(JsonParser in) {
    int version = 0;
    var traces = new BatchTraces();
    List<Outcome> outcomes = new ArrayList<>();
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "v" -> version = in.getIntValue();
        case "outcomes" -> {
          Json.expect(in, JsonToken.START_ARRAY);
          while (in.nextToken() != JsonToken.END_ARRAY) {
            outcomes.add(Outcome.read(null, traces, in));
          }
        }
        default -> in.skipChildren();
      }
    }
    Json.checkVersion(version);
    return outcomes;
  }
}
