package dev.reprise.content;

import static dev.reprise.content.Fixtures.CONTENTS;
import static dev.reprise.content.Fixtures.valued;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.InvalidFieldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonEditTest {
  private static final List<String> SPACES = List.of("", "", " ", "\r\n\t");
  private static final List<String> SCALARS =
      List.of(
          "12.50",
          "-0.0",
          "1E+400",
          "0.00000001",
          "9007199254740993",
          "18446744073709551615",
          "123456789012345678901234567890",
          "0.1000000000000000055511151231257827",
          "-7",
          "true",
          "null",
          "\"é😀\"",
          "\"\\u00e9\\/\\\",}\"",
          "\"\"");

  private static String edit(String json, Map<String, String> set, String... remove) {
    return new String(CONTENTS.editor(set, List.of(remove)).apply(valued(json)), UTF_8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          { "s" : "paid" } | /s | value.s.upperAscii() | { "s" : "PAID" }
          {"a":1} | /b/c | [value.a + 1, 0.5, null] | {"a":1,"b":{"c":[2,0.5,null]}}
          {"a":null} | /a/b | true | {"a":{"b":true}}
          {} | /a~1b~0 | {"k": b"hi"} | {"a/b~":{"k":"aGk="}}
          {"l":[1, 2]} | /l/1 | 5 | {"l":[1, 5]}
          {"l":[]} | /l/- | 5 | {"l":[5]}
          [1] | /0 | value[0] * 3 | [3]
          {} | /c | value.?c.orValue("EUR") | {"c":"EUR"}
          {"c":"\\u20ac"} | /c | value.?c.orValue("EUR") | {"c":"\\u20ac"}
          {"a":"\\ud800x😀"} | /b | value.a | {"a":"\\ud800x😀","b":"\\uD800x😀"}
          {"a":1} | /b | value.?gone | {"a":1}
          {"p":[1.10]} | /q | {"p": value.p} | {"p":[1.10],"q":{"p":[1.10]}}
          """)
  void aFieldIsSet(String before, String pointer, String expression, String after) {
    assertThat(edit(before, Map.of(pointer, expression))).isEqualTo(after);
  }

  @Test
  void everyPointerAndExpressionRefersToTheValueAsItWas() {
    assertThat(edit("{\"a\":1,\"b\":2}", Map.of("/a", "value.b", "/b", "value.a")))
        .isEqualTo("{\"a\":2,\"b\":1}");
    assertThat(edit("[0,1,2,3,4,5,6,7,8,9,10,11]", Map.of(), "/2", " /10 ", "/2", "/12", "/3/x"))
        .isEqualTo("[0,1,3,4,5,6,7,8,9,11]");
    assertThat(edit("\uFEFF {\"a\":1}\n", Map.of(), "/a")).isEqualTo("\uFEFF {}\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          secret | /a | 1 | value: it is not JSON
          {"b":"secret"} | /a | value.a | /a: the expression reads 'a', which is missing
          {"b":"secret"} | /a | value[value.b] | /a: the expression reads a field that is missing
          {"b":"secret"} | /a | int(value.b) | /a: the expression converts text that has another form
          {"b":7} | /a | value.b.upperAscii() | /a: the expression meets a field of another type
          {"b":"secret"} | /b/c | 1 | what should hold 'c' is no object or list
          {"a":1,"a":2} | /a | 3 | the value has 'a' twice
          {"l":[]} | /l/0 | 1 | the list has no element '0'
          {} | /a | 1.0 / 0.0 | something that JSON cannot hold
          """)
  void aRefusalSaysWhyAndQuotesNothingOfTheValue(
      String before, String pointer, String expression, String problem) {
    assertThatThrownBy(() -> edit(before, Map.of(pointer, expression)))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining(problem)
        .hasMessageNotContaining("secret");
  }

  @Test
  void anEditThatCouldSuitNoValueIsRefusedAtOnce() {
    for (String pointer : List.of("", "/", "status", "value.status", "/a~2", "/a\0b")) {
      assertThatThrownBy(() -> CONTENTS.editor(Map.of(), List.of(pointer)))
          .hasMessageContaining("is no JSON pointer");
    }
    assertThatThrownBy(() -> CONTENTS.editor(Map.of("/a", "PAID"), List.of()))
        .hasMessageStartingWith("setFields: /a: at column 1: undeclared reference");
    assertThatThrownBy(() -> CONTENTS.editor(Map.of("/a/b", "1"), List.of("/a")))
        .hasMessageContaining("removed again");
    assertThatThrownBy(() -> CONTENTS.editor(Map.of("/a/b", "1", "/a", "{}"), List.of()))
        .hasMessageContaining("overlaps");
  }

  @Test
  void aValueCannotGrowWithoutBound() {
    String json = "{\"s\":\"" + "x".repeat(50_000) + "\"}";
    assertThatThrownBy(() -> edit(json, Map.of("/a", "value.s", "/b", "value.s")))
        .hasMessageContaining("twice its size");
  }

  @Property(seed = "1", tries = 300)
  void everyByteThatAnEditDoesNotNameStays(@ForAll long seed) {
    var random = new Random(seed);
    String before =
        "{\"ü\":[" + any(random, 2) + "],\"x\":{" + space(random) + "\"p\":" + any(random, 2);
    String name =
        space(random) + "," + space(random) + "\"\\u0074\"" + space(random) + ":" + space(random);
    String after = space(random) + ",\"q\":" + any(random, 2) + "}}" + space(random);
    String json = before + name + any(random, 2) + after;

    assertThat(edit(json, Map.of("/x/t", "'new'"))).isEqualTo(before + name + "\"new\"" + after);
    assertThat(edit(json, Map.of(), "/x/t")).isEqualTo(before + after);
    assertThat(edit(json, Map.of("/x/t", "value.x.t"), "/x/nope")).isEqualTo(json);
  }

  @Test
  void aMovedNumberKeepsItsDigits() {
    for (String number : SCALARS.subList(0, 9)) {
      assertThat(edit("{\"a\":" + number + "}", Map.of("/b", "has(value.a) ? value.a : 0"), "/a"))
          .isEqualTo("{\"b\":" + number + "}");
    }
  }

  private static String space(Random random) {
    return SPACES.get(random.nextInt(SPACES.size()));
  }

  private static String any(Random random, int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(4);
    if (kind < 2) {
      return SCALARS.get(random.nextInt(SCALARS.size()));
    }
    List<String> members = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      members.add(
          (kind == 2 ? "" : "\"t" + i + "\":")
              + space(random)
              + any(random, depth - 1)
              + space(random));
    }
    return (kind == 2 ? "[%s]" : "{%s}").formatted(String.join(",", members));
  }
}
