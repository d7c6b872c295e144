package dev.reprise.content.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Values of any format, in JSON's terms. A tree is a {@code Map} by {@code String}, a {@code List},
 * a {@code String}, a {@code Long}, a {@link Decimal}, a {@code Boolean} or CEL's {@link
 * NullValue}.
 */
public final class Trees {
  /** Formats are read by recursion, and this keeps well within a thread's stack. */
  static final int MAX_DEPTH = 200;

  /** More digits than this would make arithmetic on a number slow. */
  private static final int MAX_SCALE = 1000;

  private static final JsonFactory JSON = new JsonFactory();

  private Trees() {}

  public static String json(Object tree) {
    // Unlike a Writer, this has half of a surrogate pair escaped, so the result is always text.
    var text = new ByteArrayOutputStream();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
      write(tree, out);
    } catch (JacksonException e) {
      throw new ContentException("it is nested too deeply");
    }
    return text.toString(UTF_8);
  }

  private static void write(Object tree, JsonGenerator out) {
    switch (tree) {
      case Map<?, ?> map -> {
        out.writeStartObject();
        map.forEach((name, value) -> write(value, out.writeName((String) name)));
        out.writeEndObject();
      }
      case List<?> list -> {
        out.writeStartArray();
        list.forEach(each -> write(each, out));
        out.writeEndArray();
      }
      case String text -> out.writeString(text);
      case Long number -> out.writeNumber(number);
      case Decimal number -> out.writeNumber(number.text());
      case Boolean flag -> out.writeBoolean(flag);
      default -> out.writeNull();
    }
  }

  /** Whether any name or string in the tree passes the test. */
  public static boolean anyString(Object tree, Predicate<String> test) {
    return switch (tree) {
      case String text -> test.test(text);
      case Collection<?> list -> list.stream().anyMatch(each -> anyString(each, test));
      case Map<?, ?> map -> anyString(map.keySet(), test) || anyString(map.values(), test);
      default -> false;
    };
  }

  /** A map in the same order, with its keys as text. */
  public static Map<String, Object> mapValues(Map<?, ?> map, UnaryOperator<Object> change) {
    Map<String, Object> changed = LinkedHashMap.newLinkedHashMap(map.size());
    map.forEach((name, value) -> changed.put(name.toString(), change.apply(value)));
    return changed;
  }

  public static Object unsigned(long bits) {
    return bits >= 0 ? (Object) bits : new Decimal(Long.toUnsignedString(bits));
  }

  public static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  /** JSON has no number for NaN or infinity, so those are text. */
  static Object floating(Number number) {
    return Double.isFinite(number.doubleValue())
        ? new Decimal(number.toString())
        : number.toString();
  }

  static ContentException misfit(Object tree, String type) {
    String given =
        switch (tree) {
          case Map<?, ?> _ -> "this object";
          case List<?> _ -> "a list";
          case String _ -> "this text";
          case Long _, Decimal _ -> "this number";
          case Boolean _ -> "true or false";
          default -> "null";
        };
    return new ContentException("the schema has " + type + " there, which cannot hold " + given);
  }

  /** The tree as this class, to be written as the schema's type. */
  static <T> T as(Class<T> kind, Object tree, String type) {
    if (!kind.isInstance(tree)) {
      throw misfit(tree, type);
    }
    return kind.cast(tree);
  }

  static byte[] asBytes(Object tree) {
    try {
      return Base64.getDecoder().decode(as(String.class, tree, "bytes, in base64,"));
    } catch (IllegalArgumentException e) {
      throw misfit(tree, "bytes, in base64,");
    }
  }

  static double asDouble(Object tree) {
    return finite(Double.parseDouble(digits(tree, "double")), tree, "double");
  }

  static float asFloat(Object tree) {
    return (float) finite(Float.parseFloat(digits(tree, "float")), tree, "float");
  }

  private static double finite(double number, Object tree, String type) {
    if (!Double.isFinite(number)) {
      throw misfit(tree, type);
    }
    return number;
  }

  /** The number with its point moved right by {@code scale}. It is never rounded. */
  static BigInteger asUnscaled(Object tree, int scale, String type) {
    try {
      var number = new BigDecimal(digits(tree, type));
      if (Math.abs((long) number.scale() - scale) > MAX_SCALE) {
        throw misfit(tree, type);
      }
      return number.scaleByPowerOfTen(scale).toBigIntegerExact();
    } catch (ArithmeticException | NumberFormatException e) {
      throw misfit(tree, type);
    }
  }

  /** The bits of a whole number that fits this width. */
  static long asInteger(Object tree, int bits, boolean signed, String type) {
    BigInteger number = asUnscaled(tree, 0, type);
    if (signed ? number.bitLength() >= bits : number.signum() < 0 || number.bitLength() > bits) {
      throw misfit(tree, type);
    }
    return number.longValue();
  }

  private static String digits(Object tree, String type) {
    return tree instanceof Long whole ? whole.toString() : as(Decimal.class, tree, type).text();
  }
}
