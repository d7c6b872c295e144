package dev.reprise.content;

import static dev.reprise.content.ContentFilter.Result.MATCH;
import static dev.reprise.content.ContentFilter.Result.NOT_APPLICABLE;
import static dev.reprise.content.ContentFilter.Result.NO_MATCH;
import static dev.reprise.content.Fixtures.CONTENTS;
import static dev.reprise.content.Fixtures.valued;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.content.ContentFilter.Result;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentFilterTest {
  private static final Payload ORDER =
      new Payload(
          "4711".getBytes(UTF_8),
          """
          {"customer": {"id": "c-7", "name": "Ren\\u00e9e"}, "cents": 501, "price": 12.50,
           "big": 9007199254740993, "huge": 18446744073709551615, "note": null,
           "items": [{"sku": "A"}, {"sku": "B"}], "odd-name": true}\
          """
              .getBytes(UTF_8),
          List.of(
              Header.of("Tenant", "old"),
              Header.of("Tenant", "acme"),
              Header.of("a:b", "c:d"),
              new Header("none", null)));

  private static Result where(String expression, Payload payload) {
    return CONTENTS.filter(null, null, expression).test(payload);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          value.customer.id == "c-7" && value.cents > 500 => MATCH
          value.cents > 501 => NO_MATCH
          value.price > 12 && value.price == 12.5 && value.cents == 501.0 => MATCH
          value.big == 9007199254740992 => NO_MATCH
          value.huge == 18446744073709551615u => MATCH
          value.note == null && has(value.note) && !has(value.nope) => MATCH
          value.items.exists(i, i.sku == 'B') && value["odd-name"] => MATCH
          value.items.map(i, i.sku.lowerAscii()).join("-").replace("-", "+") == "a+b" => MATCH
          size(value) == 8 && "cents" in value && value["cen" + "ts"] == 501 => MATCH
          value.?nope.orValue(1) == 1 && value.?cents.orValue(1) == 501 => MATCH
          value.customer.id.matches("^c-[0-9]{1,3}$") => MATCH
          key == "4711" && headers.Tenant == "acme" && headers.none == null => MATCH
          value.nope == 1 => NOT_APPLICABLE
          value.customer.id > 5 => NOT_APPLICABLE
          value.cents => NOT_APPLICABLE
          value.nope == 1 || key == "4711" => MATCH
          """)
  void anExpressionSeesTheValueKeyAndHeaders(String expression, Result expected) {
    assertThat(where(expression, ORDER)).isEqualTo(expected);
  }

  @Test
  void aValueThatIsNoJsonIsTextOrBytes() {
    assertThat(where("value.startsWith('<a')", valued("<a/>"))).isEqualTo(MATCH);
    assertThat(where("value == null", new Payload(null, null, List.of()))).isEqualTo(MATCH);
    assertThat(where("value.a == 1", valued("\uFEFF {\"a\": 1}\r\n"))).isEqualTo(MATCH);
    for (String broken : List.of("", "{\"a\": 1", "{\"a\": 1} x", "[".repeat(100_000))) {
      assertThat(where("value.a == 1", valued(broken))).isEqualTo(NOT_APPLICABLE);
      assertThat(where("!has(value.a)", valued(broken))).isEqualTo(NOT_APPLICABLE);
    }
    assertThat(where("value.a == 1", valued(new byte[] {-1, -2}))).isEqualTo(NOT_APPLICABLE);
  }

  @Test
  void aValueWithTooManyPartsIsReadOnlyWhereTheExpressionNeedsFew() {
    Payload crowded = valued("{\"a\": 1, \"l\": [" + "{},".repeat(250_000) + "{}]}");
    assertThat(where("value.a == 1", crowded)).isEqualTo(MATCH);
    assertThat(where("size(value.l) > 0", crowded)).isEqualTo(NOT_APPLICABLE);
  }

  @Test
  void headersAndTextMatchAsPeopleTypeThem() {
    for (String header : List.of("tenant", " Tenant : acme ", "TENANT:old", "a:b:c:d", "none")) {
      assertThat(CONTENTS.filter(header, null, null).test(ORDER)).as(header).isEqualTo(MATCH);
    }
    for (String header : List.of("ten", "tenants", "Tenant:ACME", "Tenant:", "a")) {
      assertThat(CONTENTS.filter(header, null, null).test(ORDER)).as(header).isEqualTo(NO_MATCH);
    }
    for (String text : List.of(" C-7\n", "RENÉE", "\"cents\": 501")) {
      assertThat(CONTENTS.filter(null, text, null).test(ORDER)).as(text).isEqualTo(MATCH);
    }
    assertThat(CONTENTS.filter("tenant", "c-8", "true").test(ORDER)).isEqualTo(NO_MATCH);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          value.cents = 5 => at column 13, after `value.cents `:
          value.status == paid => undeclared reference to 'paid'; the variables are value, key and
          value.a.upper() == "" => undeclared reference to 'upper'
          value.a > => at column 10
          "paid" => must give true or false
          key.matches("(") => is no regular expression
          key.matches(value.a) => needs its pattern in quotes
          key.matches("((a{1000}){1000}){1000}") => repeats too much
          """)
  void aBadExpressionIsRefusedAtItsFault(String expression, String problem) {
    assertThatThrownBy(() -> CONTENTS.filter(null, null, expression))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageStartingWith("where: ")
        .hasMessageContaining(problem);
  }

  @Test
  void blankLongAndDeepInputIsRefused() {
    for (String bad :
        List.of(" ", "(".repeat(900) + "true" + ")".repeat(900), "true || ".repeat(300) + "true")) {
      assertThatThrownBy(() -> CONTENTS.filter(null, null, bad)).hasMessageStartingWith("where: ");
    }
    assertThatThrownBy(() -> CONTENTS.filter(":x", null, null)).hasMessageStartingWith("header: ");
    assertThatThrownBy(() -> CONTENTS.filter(null, " ", null)).hasMessageStartingWith("contains: ");
  }

  @Test
  void anExpressionThatCostsTooMuchIsStopped() {
    Payload large =
        valued("{\"s\": \"" + "x".repeat(100_000) + "\", \"l\": [" + "1,".repeat(20_000) + "1]}");
    for (String costly :
        List.of(
            "[value.s]" + ".map(x, x + x)".repeat(25) + ".size() > 0",
            "[value.l]" + ".map(x, x + x)".repeat(25) + ".size() > 0",
            "[1]" + ".map(x, [x, x])".repeat(25) + " != []",
            "value.l.all(a, value.l.all(b, value.l.all(c, true))) || true",
            "value.l.all(a, value.l == value.l)",
            "value.l.all(a, !value.s.contains('y'))",
            "value.s.replace('', value.s) != ''",
            "value.s.split('').join(value.s) != ''")) {
      assertThat(where(costly, large)).as(costly).isEqualTo(NOT_APPLICABLE);
    }
    assertThat(where("value.l.map(a, a + 1).all(a, a == 2)", large)).isEqualTo(MATCH);
  }
}
