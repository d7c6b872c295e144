package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;

/** Makes small random edits to valid input, which reach deeper into a parser than noise does. */
public final class Damage {
  private static final List<String> PIECES =
      List.of(
          "",
          " ",
          ",",
          "(",
          ")",
          "=",
          "-",
          ".",
          "x",
          "*",
          "@",
          "%",
          "\0",
          "\n",
          "é",
          "💥",
          "٣",
          "0",
          "\"",
          "\\",
          "\\ud800",
          "{",
          "}",
          "[",
          "]",
          ":",
          "null",
          "true",
          "1e999999999",
          "P",
          "99999999999999999999");

  private final Random random;

  public Damage(long seed) {
    random = new Random(seed);
  }

  public String to(String text) {
    return new String(to(text.getBytes(UTF_8)), UTF_8);
  }

  public byte[] to(byte[] bytes) {
    int from = random.nextInt(bytes.length + 1);
    int to = Math.min(bytes.length, from + random.nextInt(random.nextInt(8) == 0 ? 1000 : 4));
    var out = new ByteArrayOutputStream();
    out.write(bytes, 0, from);
    if (random.nextInt(4) == 0) {
      out.write(random.nextInt(256));
    } else {
      out.writeBytes(PIECES.get(random.nextInt(PIECES.size())).getBytes(UTF_8));
    }
    out.write(bytes, to, bytes.length - to);
    return random.nextInt(3) == 0 ? to(out.toByteArray()) : out.toByteArray();
  }
}
