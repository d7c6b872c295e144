package dev.reprise.content.expression;

import static dev.cel.common.values.NullValue.NULL_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.reprise.content.format.ContentException;
import dev.reprise.content.format.Decimal;
import dev.reprise.content.format.Trees;
import dev.reprise.content.registry.Documents;
import dev.reprise.content.registry.Part;
import dev.reprise.wire.Payload;
import java.math.BigInteger;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One payload as expressions see it, and the way back from their results to a tree. */
public final class Variables {
  private static final int MAX_EXACT_DIGITS = 20;

  private final Documents documents;
  private final Payload payload;
  private final @Nullable Object valueTree;

  /**
   * CEL has no decimals. A double that an expression only hands on is still the same object, which
   * leads back to the digits that it was written with.
   */
  private final IdentityHashMap<Object, Decimal> written = new IdentityHashMap<>(4);

  public Variables(Documents documents, Payload payload) {
    this(documents, payload, null);
  }

  /** For a payload whose value has been read already. */
  public Variables(Documents documents, Payload payload, @Nullable Object valueTree) {
    this.documents = documents;
    this.payload = payload;
    this.valueTree = valueTree;
  }

  int size() {
    return payload.size();
  }

  /** The value, of which only these top-level fields are needed; null stands for all. */
  Object value(@Nullable Set<String> fields) {
    if (valueTree != null) {
      return toCel(valueTree);
    }
    try {
      return toCel(documents.open(payload, Part.VALUE).read(fields));
    } catch (ContentException e) {
      return plain(payload.value());
    }
  }

  /** A key such as 4711 is text, although it would pass for JSON. */
  Object key() {
    byte[] key = payload.key();
    boolean structured =
        documents.schemaOf(payload, Part.KEY) != null
            || (key != null && key.length > 0 && (key[0] == '{' || key[0] == '['));
    try {
      return structured ? toCel(documents.open(payload, Part.KEY).read(null)) : plain(key);
    } catch (ContentException e) {
      return plain(key);
    }
  }

  Object headers() {
    Map<String, Object> headers = new LinkedHashMap<>();
    payload.headers().forEach(header -> headers.put(header.name(), plain(header.value())));
    return headers;
  }

  private static Object plain(byte @Nullable [] bytes) {
    if (bytes == null) {
      return NULL_VALUE;
    }
    return Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : CelByteString.of(bytes);
  }

  private Object toCel(Object tree) {
    return switch (tree) {
      case Map<?, ?> map -> Trees.mapValues(map, this::toCel);
      case List<?> list -> list.stream().map(this::toCel).toList();
      case Decimal decimal -> {
        Object number = number(decimal.text());
        written.put(number, decimal);
        yield number;
      }
      default -> tree;
    };
  }

  private static Object number(String text) {
    if (text.length() <= MAX_EXACT_DIGITS && text.chars().allMatch(Character::isDigit)) {
      var whole = new BigInteger(text);
      if (whole.bitLength() <= Long.SIZE) {
        return UnsignedLong.valueOf(whole);
      }
    }
    return Double.valueOf(text);
  }

  Object toTree(Object result) {
    Decimal decimal = written.get(result);
    if (decimal != null) {
      return decimal;
    }
    return switch (result) {
      case String _, Long _, Boolean _, NullValue _ -> result;
      case Map<?, ?> map -> Trees.mapValues(map, this::toTree);
      case List<?> list -> list.stream().map(this::toTree).toList();
      case UnsignedLong number -> Trees.unsigned(number.longValue());
      case Double number when Double.isFinite(number) -> new Decimal(number.toString());
      case CelByteString bytes -> Trees.base64(bytes.toByteArray());
      case Instant instant -> instant.toString();
      default -> throw new ContentException("the expression gives something that JSON cannot hold");
    };
  }
}
