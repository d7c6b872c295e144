package dev.reprise.content.format;

import static dev.cel.common.values.NullValue.NULL_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Reads Avro into trees. Unlike Avro's generic reader, it checks each length against the input
 * before it allocates, since a dead job's bytes are often not what their prefix claims.
 */
final class AvroReader {

  private static final int MAX_DECIMAL_DIGITS = 1000;

  private final BinaryDecoder in;
  private final int length;
  private final TreeLimit limit = new TreeLimit();

  AvroReader(byte[] bytes) {
    in = DecoderFactory.get().binaryDecoder(bytes, null);
    length = bytes.length;
  }

  static ContentException damaged() {
    return new ContentException("it does not fit its Avro schema");
  }

  int position() throws IOException {
    return length - in.inputStream().available();
  }

  Object readWhole(Schema schema) throws IOException {
    return read(schema, 0);
  }

  Schema branch(Schema union) throws IOException {
    return pick(union.getTypes());
  }

  String string() throws IOException {
    return new String(bytes(in.readLong()), UTF_8);
  }

  /** The number of items in an array's or map's next block; 0 at its end. */
  int block() throws IOException {
    long count = in.readLong();
    if (count < 0) {
      count = -count;
      in.readLong(); // The block's size in bytes.
    }
    if (count < 0 || count > TreeLimit.MAX_PARTS) {
      throw damaged();
    }
    return (int) count;
  }

  private Object read(Schema schema, int depth) throws IOException {
    limit.countPart();
    if (depth > Trees.MAX_DEPTH) {
      throw damaged();
    }
    return switch (schema.getType()) {
      case RECORD -> {
        Map<String, Object> record = LinkedHashMap.newLinkedHashMap(schema.getFields().size());
        for (Schema.Field field : schema.getFields()) {
          record.put(field.name(), read(field.schema(), depth + 1));
        }
        yield record;
      }
      case ARRAY -> {
        List<Object> list = new ArrayList<>();
        for (int left = block(); left > 0; left = left > 1 ? left - 1 : block()) {
          list.add(read(schema.getElementType(), depth + 1));
        }
        yield list;
      }
      case MAP -> {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int left = block(); left > 0; left = left > 1 ? left - 1 : block()) {
          map.put(string(), read(schema.getValueType(), depth + 1));
        }
        yield map;
      }
      case UNION -> read(branch(schema), depth);
      case ENUM -> pick(schema.getEnumSymbols());
      case STRING -> string();
      case BYTES -> binary(schema, bytes(in.readLong()));
      case FIXED -> binary(schema, bytes(schema.getFixedSize()));
      case INT -> (long) in.readInt();
      case LONG -> in.readLong();
      case FLOAT -> Trees.floating(in.readFloat());
      case DOUBLE -> Trees.floating(in.readDouble());
      case BOOLEAN -> in.readBoolean();
      case NULL -> NULL_VALUE;
    };
  }

  private <T> T pick(List<T> choices) throws IOException {
    int index = in.readInt();
    if (index < 0 || index >= choices.size()) {
      throw damaged();
    }
    return choices.get(index);
  }

  private byte[] bytes(long count) throws IOException {
    if (count < 0 || count > length - position()) {
      throw damaged();
    }
    byte[] bytes = new byte[(int) count];
    in.readFixed(bytes);
    return bytes;
  }

  private static Object binary(Schema schema, byte[] bytes) {
    if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
      return Trees.base64(bytes);
    }
    if (bytes.length == 0 || Math.max(bytes.length, decimal.getScale()) > MAX_DECIMAL_DIGITS) {
      throw damaged();
    }
    return new Decimal(new BigDecimal(new BigInteger(bytes), decimal.getScale()).toPlainString());
  }
}
