package dev.reprise.content;

import static dev.reprise.content.Fixtures.CONTENTS;
import static dev.reprise.content.Fixtures.REGISTRY;
import static dev.reprise.content.Fixtures.damaged;
import static dev.reprise.content.Fixtures.decoded;
import static dev.reprise.content.Fixtures.remove;
import static dev.reprise.content.Fixtures.set;
import static dev.reprise.content.Fixtures.valued;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.CodedOutputStream;
import dev.reprise.content.registry.Part;
import dev.reprise.embedded.StandInRegistry;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages are put together field by field, so that their order and unknown fields are known. */
class ProtobufTest {
  private static final int ID = register();

  private static int register() {
    REGISTRY.register(
        "customer.proto",
        "PROTOBUF",
        "syntax = \"proto3\"; package shop.crm; message Customer { string id = 1; optional int32 tier = 2; }");
    return REGISTRY.register(
        "orders-proto",
        "PROTOBUF",
        """
        syntax = "proto3";
        package shop;
        import "crm/customer.proto";
        import "confluent/meta.proto";
        import "google/protobuf/timestamp.proto";
        option java_package = "com.shop";
        message Note { string text = 1; }
        message Events {
          map<string, string> labels = 1;
          enum State { NEW = 0; PAID = 1; }
          message Order {
            uint64 id = 1 [(confluent.field_meta) = { doc: "The number" }];
            State state = 2;
            crm.Customer customer = 3;
            repeated int32 sizes = 4;
            repeated Note notes = 5;
            map<int32, Note> by_line = 6;
            oneof payment { string card = 7; string iban = 8; }
            google.protobuf.Timestamp at = 9;
          }
        }\
        """,
        new StandInRegistry.Reference("crm/customer.proto", "customer.proto"));
  }

  private static byte[] join(byte[]... parts) {
    var bytes = new ByteArrayOutputStream();
    Stream.of(parts).forEach(bytes::writeBytes);
    return bytes.toByteArray();
  }

  private static byte[] number(int field, long value) throws IOException {
    byte[] bytes = new byte[CodedOutputStream.computeInt64Size(field, value)];
    CodedOutputStream.newInstance(bytes).writeInt64(field, value);
    return bytes;
  }

  private static byte[] nested(int field, byte[]... parts) throws IOException {
    byte[] bytes = new byte[CodedOutputStream.computeByteArraySize(field, join(parts))];
    CodedOutputStream.newInstance(bytes).writeByteArray(field, join(parts));
    return bytes;
  }

  private static byte[] text(int field, String text) throws IOException {
    return nested(field, text.getBytes(UTF_8));
  }

  /** The indexes say: two steps, the file's second message, and its first. */
  private static byte[] order(byte[]... fields) {
    return StandInRegistry.framed(ID, join(new byte[] {4, 2, 0}, join(fields)));
  }

  private static byte[] sample() throws IOException {
    return order(
        number(1, -1),
        nested(3, text(1, "c-7")),
        nested(4, new byte[] {1, 2}),
        nested(5, text(1, "a")),
        nested(6, number(1, 3), nested(2, text(1, "b"))),
        text(7, "visa"),
        nested(9, number(1, 60)),
        text(99, "?"));
  }

  @Test
  void aMessageIsShownAsJson() throws IOException {
    assertThat(decoded(sample()))
        .isEqualTo(
            new Decoded(
                "protobuf",
                ID,
                null,
                """
                {"id":18446744073709551615,"state":"NEW","customer":{"id":"c-7"},"sizes":[1,2],\
                "notes":[{"text":"a"}],"by_line":{"3":{"text":"b"}},"card":"visa","at":{"seconds":60,"nanos":0}}\
                """,
                null));
    assertThat(decoded(order(number(2, 5))).value()).contains("\"state\":5");
  }

  @Test
  void theIdAndIndexesMayBeInAHeader() throws IOException {
    UUID guid = StandInRegistry.guidOf(ID);
    byte[] id =
        ByteBuffer.allocate(18)
            .put((byte) 1)
            .putLong(guid.getMostSignificantBits())
            .putLong(guid.getLeastSignificantBits())
            .array();
    Payload note = valued(text(1, "hi"), new Header("__value_schema_id", id));

    assertThat(CONTENTS.decode(note, Part.VALUE))
        .isEqualTo(new Decoded("protobuf", null, guid, "{\"text\":\"hi\"}", null));
    assertThat(CONTENTS.editor(Map.of("/text", "value.text + '!'"), List.of()).apply(note))
        .isEqualTo(text(1, "hi!"));
  }

  @Property(seed = "4", tries = 100)
  void otherFieldsKeepTheirBytesAndOrder(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    List<byte[]> others =
        new ArrayList<>(
            List.of(
                number(1, random.nextLong()),
                number(2, 9),
                number(4, 1),
                number(4, 2),
                text(7, "visa"),
                number(50, random.nextLong()),
                text(99, "unknown")));
    Collections.shuffle(others, random);
    int place = random.nextInt(others.size());
    byte[] before = join(others.subList(0, place).toArray(byte[][]::new));
    byte[] after = join(others.subList(place, others.size()).toArray(byte[][]::new));
    byte[] unknown = number(30, random.nextLong());
    byte[] value = order(before, nested(3, unknown, text(1, "c-7"), number(2, 0)), after);

    assertThat(set(value, "/customer/id", "value.customer.id.upperAscii()"))
        .isEqualTo(order(before, nested(3, unknown, text(1, "C-7"), number(2, 0)), after));
    assertThat(remove(value, "/customer", "/at/seconds")).isEqualTo(order(before, after));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          /state | "PAID" | "state":"PAID"
          /iban | value.card | }},"iban":"visa","at"
          /customer/tier | 0 | "customer":{"id":"c-7","tier":0}
          /sizes/0 | 9 | "sizes":[9,2]
          /sizes/- | -9 | "sizes":[1,2,-9]
          /notes/0/text | "z" | "notes":[{"text":"z"}]
          /notes/- | {} | "notes":[{"text":"a"},{"text":""}]
          /by_line/3/text | "z" | "by_line":{"3":{"text":"z"}}
          /by_line/4/text | "z" | "by_line":{"3":{"text":"b"},"4":{"text":"z"}}
          /id | value.id - 1u | "id":18446744073709551614
          """)
  void aFieldIsSet(String pointer, String expression, String shown) throws IOException {
    assertThat(decoded(set(sample(), pointer, expression)).value()).contains(shown);
  }

  @Test
  void elementsAreRemovedAndMisfitsRefused() throws IOException {
    assertThat(decoded(remove(sample(), "/sizes/0", "/notes/0", "/by_line/3", "/id")).value())
        .contains("\"id\":0,", "\"sizes\":[2],\"notes\":[],\"by_line\":{}");
    assertThatThrownBy(() -> set(sample(), "/id", "-1")).hasMessageContaining("uint64 there");
    assertThatThrownBy(() -> set(sample(), "/state", "'LOST'")).hasMessageContaining("enum State");
    assertThatThrownBy(() -> set(sample(), "/byLine", "{}"))
        .hasMessageContaining("no field 'byLine'");
  }

  @Property(seed = "5", tries = 500)
  void damagedBytesGiveAValueOrAReason(@ForAll long seed) throws IOException {
    Decoded decoded = decoded(damaged(sample(), new Random(seed)));
    assertThat(requireNonNullElse(decoded.value(), decoded.problem()))
        .matches("(?s)\\{.*}|it .* its Protobuf schema.*");
  }
}
