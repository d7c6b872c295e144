package dev.reprise.wire.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonHeadersTest {
  private static final Header LISTED = types("{\"reprise-id\":\"java.lang.String\"}");

  @Test
  void aHeaderThatIsNotListedKeepsItsQuotes() {
    assertThat(id("\"a\"", LISTED)).isEqualTo("a");
    assertThat(id("\"a\"", types("{\"other\":\"java.lang.String\"}"))).isEqualTo("\"a\"");
    assertThat(id("\"a\"", types("not JSON"))).isEqualTo("\"a\"");
    assertThat(id("\"a\"", new Header(LISTED.name(), null))).isEqualTo("\"a\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "\"a\" or \"b\"", "\"open", "\"a\"\"b\"", "[\"a\"]", "[1] x"})
  void listedTextThatIsNoJsonStringStaysAsItIs(String text) {
    assertThat(id(text, LISTED)).isEqualTo(text);
  }

  @Property(tries = 500, seed = "1")
  void anyTextCanBeDecodedAndNeverGrows(
      @ForAll @Chars({'"', '\\', '[', ']', ',', 'u', '0', ' ', '\n'}) @StringLength(max = 9)
          String text) {
    var headers =
        List.of(Header.of("reprise-tags", text), types("{\"reprise-tags\":\"java.util.List\"}"));

    assertThat(JsonHeaders.decoded(headers).getFirst().text()).hasSizeLessThan(text.length() + 1);
  }

  private static String id(String text, Header types) {
    var headers = List.of(Header.of("reprise-id", text), types);
    return JobRequest.read(new Payload(null, null, headers)).id();
  }

  private static Header types(String json) {
    return Header.of("spring_json_header_types", json);
  }
}
