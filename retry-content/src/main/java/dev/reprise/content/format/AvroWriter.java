package dev.reprise.content.format;

import static dev.cel.common.values.NullValue.NULL_VALUE;

import dev.cel.common.values.NullValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Writes trees as Avro, and refuses those that the schema cannot hold. */
final class AvroWriter {
  private static final List<Schema.Type> ROUNDING = List.of(Schema.Type.DOUBLE, Schema.Type.FLOAT);

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);

  private AvroWriter() {}

  static byte[] encode(Schema schema, Object tree) throws IOException {
    return encodeItem(null, schema, tree);
  }

  /** An array's item, or with a key a map's. */
  static byte[] encodeItem(@Nullable String key, Schema schema, Object tree) throws IOException {
    var writer = new AvroWriter();
    if (key != null) {
      writer.out.writeString(key);
    }
    writer.write(schema, tree);
    return writer.bytes.toByteArray();
  }

  /** Takes the preferred branch if it can hold the tree, or else the first that can. */
  static byte[] encodeUnion(Schema union, Schema preferred, Object tree) throws IOException {
    List<Schema> branches = new ArrayList<>(union.getTypes());
    // Floating point would round a number that another branch holds exactly.
    branches.sort(
        Comparator.comparing((Schema branch) -> !branch.equals(preferred))
            .thenComparingInt(branch -> ROUNDING.indexOf(branch.getType())));
    ContentException refusal = Trees.misfit(tree, "null");
    for (Schema branch : branches) {
      try {
        var writer = new AvroWriter();
        writer.out.writeIndex(union.getTypes().indexOf(branch));
        writer.write(branch, tree);
        return writer.bytes.toByteArray();
      } catch (ContentException e) {
        refusal = branch.getType() == Schema.Type.NULL ? refusal : e;
      }
    }
    throw refusal;
  }

  /** A record always has all its fields, so one that is removed becomes null or its default. */
  static byte[] encodeRemoved(Schema.Field field) throws IOException {
    return field.schema().isNullable() ? encode(field.schema(), NULL_VALUE) : encodeDefault(field);
  }

  private static byte[] encodeDefault(Schema.Field field) throws IOException {
    var writer = new AvroWriter();
    try {
      new GenericDatumWriter<>(field.schema())
          .write(GenericData.get().getDefaultValue(field), writer.out);
    } catch (AvroRuntimeException e) {
      throw new ContentException("the schema needs '" + field.name() + "', and has no default");
    }
    return writer.bytes.toByteArray();
  }

  /** A whole array or map. */
  static byte[] block(List<byte[]> items) throws IOException {
    var writer = new AvroWriter();
    writer.out.setItemCount(items.size());
    items.forEach(writer.bytes::writeBytes);
    writer.out.writeArrayEnd();
    return writer.bytes.toByteArray();
  }

  private void write(Schema schema, Object tree) throws IOException {
    String type = schema.getName();
    switch (schema.getType()) {
      case RECORD -> writeRecord(schema, Trees.as(Map.class, tree, type));
      case ARRAY -> {
        List<byte[]> items = new ArrayList<>();
        for (Object each : Trees.as(List.class, tree, type)) {
          items.add(encode(schema.getElementType(), each));
        }
        bytes.writeBytes(block(items));
      }
      case MAP -> {
        Map<?, ?> map = Trees.as(Map.class, tree, type);
        List<byte[]> items = new ArrayList<>();
        for (var each : map.entrySet()) {
          items.add(encodeItem((String) each.getKey(), schema.getValueType(), each.getValue()));
        }
        bytes.writeBytes(block(items));
      }
      case UNION -> bytes.writeBytes(encodeUnion(schema, schema, tree));
      case ENUM -> {
        if (!(tree instanceof String symbol && schema.hasEnumSymbol(symbol))) {
          throw Trees.misfit(tree, "the enum " + type);
        }
        out.writeEnum(schema.getEnumOrdinal(symbol));
      }
      case STRING -> out.writeString(Trees.as(String.class, tree, type));
      case BYTES -> out.writeBytes(binary(schema, tree));
      case FIXED -> {
        byte[] fixed = binary(schema, tree);
        if (fixed.length != schema.getFixedSize()) {
          throw Trees.misfit(tree, type);
        }
        out.writeFixed(fixed);
      }
      case INT -> out.writeInt((int) Trees.asInteger(tree, Integer.SIZE, true, type));
      case LONG -> out.writeLong(Trees.asInteger(tree, Long.SIZE, true, type));
      case FLOAT -> out.writeFloat(Trees.asFloat(tree));
      case DOUBLE -> out.writeDouble(Trees.asDouble(tree));
      case BOOLEAN -> out.writeBoolean(Trees.as(Boolean.class, tree, type));
      case NULL -> Trees.as(NullValue.class, tree, type);
    }
  }

  private void writeRecord(Schema record, Map<?, ?> tree) throws IOException {
    if (tree.keySet().stream().anyMatch(name -> record.getField((String) name) == null)) {
      throw new ContentException("the new value has a field that " + record.getName() + " lacks");
    }
    for (Schema.Field field : record.getFields()) {
      Object value = tree.get(field.name());
      if (value != null) {
        write(field.schema(), value);
      } else {
        bytes.writeBytes(field.hasDefaultValue() ? encodeDefault(field) : encodeRemoved(field));
      }
    }
  }

  private static byte[] binary(Schema schema, Object tree) {
    if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
      return Trees.asBytes(tree);
    }
    String type = "decimal(%d, %d)".formatted(decimal.getPrecision(), decimal.getScale());
    BigInteger unscaled = Trees.asUnscaled(tree, decimal.getScale(), type);
    if (new BigDecimal(unscaled).precision() > decimal.getPrecision()) {
      throw Trees.misfit(tree, type);
    }
    byte[] digits = unscaled.toByteArray();
    int size = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : digits.length;
    byte[] sign = new byte[size - digits.length];
    Arrays.fill(sign, (byte) (unscaled.signum() < 0 ? -1 : 0));
    return Splice.of(digits, 0, 0, sign);
  }
}
