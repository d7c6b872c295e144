package dev.reprise.standalone.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.StandInRegistry;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.worker.RetryHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Orders in JSON and Avro that die because their status is in lower case, and succeed once it is
 * mended. A few of the JSON ones have no status, so that a dry run has something to refuse.
 */
final class SampleOrders {
  private static final int JSON_ORDERS = 100;
  private static final int AVRO_ORDERS = 20;
  private static final int PREFIX_BYTES = 5;
  private static final RetryPolicy ONCE = RetryPolicy.builder().maxAttempts(1).build();
  private static final Schema SCHEMA =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Order", "fields": [
                {"name": "order", "type": "long"},
                {"name": "status", "type": "string"},
                {"name": "customer", "type": {"type": "record", "name": "Customer", "fields": [
                  {"name": "id", "type": "string"}]}},
                {"name": "cents", "type": "int"}]}\
              """);

  record Customer(String id) {}

  record Order(long order, @Nullable String status, Customer customer, int cents, double weight) {}

  private final int schemaId;

  SampleOrders(StandInRegistry registry) {
    schemaId = registry.register("orders-value", "AVRO", SCHEMA.toString());
  }

  @RetryHandler(value = "ship", queue = "orders")
  void ship(Order order) {
    requirePaid(order.status());
  }

  @RetryHandler(value = "invoice", queue = "orders")
  void invoice(byte[] value) throws IOException {
    var in =
        DecoderFactory.get().binaryDecoder(value, PREFIX_BYTES, value.length - PREFIX_BYTES, null);
    requirePaid(new GenericDatumReader<GenericRecord>(SCHEMA).read(null, in).get("status"));
  }

  private static void requirePaid(@Nullable Object status) {
    if (!"PAID".equals(String.valueOf(status))) {
      throw new IllegalArgumentException("The status must be PAID, in capitals");
    }
  }

  /** Their ids are fixed, so a restart on the same folder adds none. */
  void submit(Reprise reprise) {
    for (int order = 4700; order < 4700 + JSON_ORDERS; order++) {
      submit(reprise, "ship", order, json(order));
    }
    for (int order = 4800; order < 4800 + AVRO_ORDERS; order++) {
      submit(reprise, "invoice", order, avro(order));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost sample does no harm.
  private static void submit(Reprise reprise, String type, int order, byte[] value) {
    reprise.submit(
        FailedJob.of("orders", type, value)
            .id(type + "-" + order)
            .key(Integer.toString(order))
            .tags("demo")
            .policy(ONCE)
            .attemptsMade(0));
  }

  private static byte[] json(int order) {
    return """
    {"order": %s, %s"customer": {"id": "c-%s"}, "cents": %s, "weight": 1.50}\
    """
        .formatted(order, order % 25 == 0 ? "" : "\"status\": \"paid\", ", order % 10, cents(order))
        .getBytes(UTF_8);
  }

  private byte[] avro(int order) {
    var customer = new GenericData.Record(SCHEMA.getField("customer").schema());
    customer.put("id", "c-" + order % 10);
    var record = new GenericData.Record(SCHEMA);
    record.put("order", (long) order);
    record.put("status", "paid");
    record.put("customer", customer);
    record.put("cents", cents(order));
    var bytes = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(SCHEMA)
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return StandInRegistry.framed(schemaId, bytes.toByteArray());
  }

  private static int cents(int order) {
    return 99 + order % 13 * 100;
  }
}
