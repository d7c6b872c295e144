package dev.reprise.content;

import static dev.reprise.content.Fixtures.CONTENTS;
import static dev.reprise.content.Fixtures.REGISTRY;
import static dev.reprise.content.Fixtures.damaged;
import static dev.reprise.content.Fixtures.decoded;
import static dev.reprise.content.Fixtures.remove;
import static dev.reprise.content.Fixtures.set;
import static dev.reprise.content.Fixtures.valued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.embedded.StandInRegistry;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Avro's own writer and reader say what is right. */
class AvroTest {
  private static final String CUSTOMER =
      """
      {"type": "record", "name": "Customer", "namespace": "shop", "fields": [
        {"name": "id", "type": "string"}, {"name": "tier", "type": "int", "default": 1}]}\
      """;
  private static final String ORDER =
      """
      {"type": "record", "name": "Order", "namespace": "shop", "fields": [
        {"name": "id", "type": "long"},
        {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "PAID"]}},
        {"name": "customer", "type": ["null", "shop.Customer"]},
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}},
        {"name": "weight", "type": "float"},
        {"name": "skus", "type": {"type": "array", "items": "string"}},
        {"name": "counts", "type": {"type": "map", "values": "int"}},
        {"name": "extra", "type": ["null", "float", "long", "string"]},
        {"name": "currency", "type": "string", "default": "EUR"}]}\
      """;
  private static final Schema SCHEMA = schema();
  private static final int ID =
      REGISTRY.register(
          "orders",
          "AVRO",
          ORDER,
          new StandInRegistry.Reference("shop.Customer", "shop/customer v1"));

  private static Schema schema() {
    REGISTRY.register("shop/customer v1", "AVRO", CUSTOMER);
    var parser = new Schema.Parser();
    parser.parse(CUSTOMER);
    return parser.parse(ORDER);
  }

  private static GenericRecord customer(String id, int tier) {
    var customer = new GenericData.Record(SCHEMA.getField("customer").schema().getTypes().get(1));
    customer.put("id", id);
    customer.put("tier", tier);
    return customer;
  }

  private static GenericRecord order() {
    var order = new GenericData.Record(SCHEMA);
    order.put("id", 9007199254740993L);
    order.put("state", new GenericData.EnumSymbol(SCHEMA.getField("state").schema(), "NEW"));
    order.put("customer", customer("c-7", 2));
    order.put("price", ByteBuffer.wrap(BigInteger.valueOf(1250).toByteArray()));
    order.put("weight", 0.1f);
    order.put("skus", List.of("a", "b"));
    order.put("counts", Map.of("x", 1));
    order.put("currency", "usd");
    return order;
  }

  private static byte[] write(GenericRecord order, boolean inBlocks) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out =
        inBlocks
            ? new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(bytes, null)
            : EncoderFactory.get().binaryEncoder(bytes, null);
    new GenericDatumWriter<>(SCHEMA).write(order, out);
    out.flush();
    return StandInRegistry.framed(ID, bytes.toByteArray());
  }

  private static Object read(byte[] value) throws IOException {
    return new GenericDatumReader<>(SCHEMA)
        .read(null, DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null));
  }

  @Test
  void aValueIsShownAsJsonAndFiltered() throws IOException {
    byte[] value = write(order(), false);
    assertThat(decoded(value))
        .isEqualTo(
            new Decoded(
                "avro",
                ID,
                null,
                """
                {"id":9007199254740993,"state":"NEW","customer":{"id":"c-7","tier":2},"price":12.50,\
                "weight":0.1,"skus":["a","b"],"counts":{"x":1},"extra":null,"currency":"usd"}\
                """,
                null));
    assertThat(
            CONTENTS
                .filter(null, "9007199254740993", "value.customer.id == 'c-7' && value.price > 12")
                .test(valued(value)))
        .isEqualTo(ContentFilter.Result.MATCH);
    assertThat(
            CONTENTS
                .filter(null, null, "key.state == 'NEW'")
                .test(new Payload(value, null, List.of())))
        .isEqualTo(ContentFilter.Result.MATCH);
  }

  @Property(seed = "2", tries = 100)
  void anEditWritesWhatAvroWould(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    GenericRecord order = order();
    List<String> skus =
        new ArrayList<>(random.longs(random.nextInt(2, 20)).mapToObj(n -> "é" + n).toList());
    Map<String, Integer> counts = new LinkedHashMap<>();
    random.ints(random.nextInt(20)).forEach(n -> counts.put("k" + n, n));
    order.put("id", random.nextLong());
    order.put("weight", Float.intBitsToFloat(random.nextInt()));
    order.put("skus", skus);
    order.put("counts", counts);
    order.put("customer", random.nextBoolean() ? null : customer("old", 1));
    boolean inBlocks = random.nextBoolean();
    byte[] before = write(order, inBlocks);

    byte[] after =
        CONTENTS
            .editor(
                Map.of(
                    "/state",
                    "'PAID'",
                    "/customer/id",
                    "value.skus[0]",
                    "/extra",
                    "value.id",
                    "/price",
                    "value.price * -2.0",
                    "/counts/new",
                    "7",
                    "/skus/-",
                    "'last'"),
                List.of("/skus/1", "/currency", "/nope"))
            .apply(valued(before));

    order.put("state", new GenericData.EnumSymbol(SCHEMA.getField("state").schema(), "PAID"));
    order.put("customer", customer(skus.getFirst(), 1));
    order.put("extra", order.get("id"));
    order.put("price", ByteBuffer.wrap(BigInteger.valueOf(-2500).toByteArray()));
    order.put("currency", "EUR");
    counts.put("new", 7);
    skus.add("last");
    skus.remove(1);
    assertThat(after).isEqualTo(write(order, false));
    assertThat(read(set(before, "/currency", "'x'")).toString()).contains("\"currency\": \"x\"");
  }

  @Test
  void aRemovedFieldBecomesNullOrItsDefault() throws IOException {
    GenericRecord order = order();
    byte[] after = remove(write(order, false), "/customer", "/counts/x", "/skus/0", "/skus/1");
    order.put("customer", null);
    order.put("counts", Map.of());
    order.put("skus", List.of());
    assertThat(after).isEqualTo(write(order, false));
    assertThatThrownBy(() -> remove(after, "/id")).hasMessageContaining("the schema needs 'id'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          /nope | 1 | the schema has no field 'nope'
          /state | "LOST" | the enum State there, which cannot hold this text
          /customer/tier | 2147483648 | int there, which cannot hold this number
          /id | 1.5 | long there
          /price | 1.005 | decimal(6, 2) there
          /price | 10000 | decimal(6, 2) there
          /currency | null | string there, which cannot hold null
          /customer | {"id": "a", "x": 1} | a field that Customer lacks
          /skus/2 | "c" | the list has no element '2'
          """)
  void whatTheSchemaCannotHoldIsRefused(String pointer, String expression, String problem) {
    assertThatThrownBy(() -> set(write(order(), false), pointer, expression))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining(problem);
  }

  @Property(seed = "3", tries = 500)
  void damagedBytesGiveAValueOrAReason(@ForAll long seed) throws IOException {
    byte[] value = damaged(write(order(), seed % 2 == 0), new Random(seed));
    if (decoded(value).value() == null) {
      assertThat(decoded(value).problem()).isEqualTo("it does not fit its Avro schema");
    } else {
      assertThat(decoded(set(value, "/skus/-", "'z'")).value()).contains("\"z\"]");
    }
  }

  @Test
  void aFewBytesCannotClaimTheHeapOrTheStack() {
    int nulls = REGISTRY.register("nulls", "AVRO", "{\"type\": \"array\", \"items\": \"null\"}");
    int text = REGISTRY.register("text", "AVRO", "\"string\"");
    int endless =
        REGISTRY.register(
            "endless",
            "AVRO",
            "{\"type\": \"record\", \"name\": \"R\", \"fields\": [{\"name\": \"r\", \"type\": \"R\"}]}");
    for (int id : List.of(nulls, text, endless)) {
      assertThat(
              decoded(StandInRegistry.framed(id, HexFormat.of().parseHex("80ffffff0e00")))
                  .problem())
          .isEqualTo("it does not fit its Avro schema");
    }
  }
}
