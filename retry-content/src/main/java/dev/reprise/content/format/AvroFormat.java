package dev.reprise.content.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro's binary encoding under one schema. An edit copies the bytes of all else. */
public final class AvroFormat implements Format {
  private final Schema root;

  private AvroFormat(Schema root) {
    this.root = root;
  }

  /**
   * Parses a schema.
   *
   * @param references the schemas whose types it names, each after those that it needs itself
   */
  public static AvroFormat parse(String text, Collection<String> references) {
    try {
      // Registries hold schemas from the days when Avro did not check defaults.
      var parser = new Schema.Parser().setValidateDefaults(false);
      references.forEach(parser::parse);
      return new AvroFormat(parser.parse(text));
    } catch (RuntimeException e) {
      throw new ContentException("its schema is not valid Avro: " + e.getMessage());
    }
  }

  @Override
  public String name() {
    return "avro";
  }

  @Override
  public Object read(byte[] bytes, @Nullable Set<String> fields) {
    try {
      var in = new AvroReader(bytes);
      Object tree = in.readWhole(root);
      if (in.position() != bytes.length) {
        throw AvroReader.damaged();
      }
      return tree;
    } catch (IOException | AvroRuntimeException e) {
      throw AvroReader.damaged();
    }
  }

  @Override
  public byte[] edit(byte[] bytes, Pointer pointer, @Nullable Object value) {
    try {
      return edit(root, bytes, pointer, value);
    } catch (IOException e) {
      throw AvroReader.damaged();
    }
  }

  /** The bytes are those of one value of this schema, and the pointer starts there. */
  private static byte[] edit(Schema schema, byte[] bytes, Pointer pointer, @Nullable Object value)
      throws IOException {
    if (schema.isUnion()) {
      return editUnion(schema, bytes, pointer, value);
    }
    if (pointer.isEmpty()) {
      return AvroWriter.encode(schema, requireNonNull(value));
    }
    return switch (schema.getType()) {
      case RECORD -> editRecord(schema, bytes, pointer, value);
      case ARRAY, MAP -> editItems(schema, bytes, pointer, value);
      default -> absent(bytes, pointer, value);
    };
  }

  private static byte[] absent(byte[] bytes, Pointer pointer, @Nullable Object value) {
    if (value != null) {
      throw new ContentException("the schema has no field '" + pointer.first() + "'");
    }
    return bytes;
  }

  private static byte[] editUnion(
      Schema union, byte[] bytes, Pointer pointer, @Nullable Object value) throws IOException {
    var in = new AvroReader(bytes);
    Schema branch = in.branch(union);
    if (value != null && (pointer.isEmpty() || branch.getType() == Schema.Type.NULL)) {
      return AvroWriter.encodeUnion(union, branch, pointer.wrap(value));
    }
    return editRange(branch, bytes, in.position(), bytes.length, pointer, value);
  }

  private static byte[] editRange(
      Schema schema, byte[] bytes, int from, int to, Pointer pointer, @Nullable Object value)
      throws IOException {
    return Splice.of(
        bytes, from, to, edit(schema, Arrays.copyOfRange(bytes, from, to), pointer, value));
  }

  private static byte[] editRecord(
      Schema record, byte[] bytes, Pointer pointer, @Nullable Object value) throws IOException {
    var in = new AvroReader(bytes);
    for (Schema.Field field : record.getFields()) {
      int from = in.position();
      in.readWhole(field.schema());
      if (field.name().equals(pointer.first())) {
        return value == null && pointer.rest().isEmpty()
            ? Splice.of(bytes, from, in.position(), AvroWriter.encodeRemoved(field))
            : editRange(field.schema(), bytes, from, in.position(), pointer.rest(), value);
      }
    }
    return absent(bytes, pointer, value);
  }

  /** The items of an array or map come in blocks, and are written back as one. */
  private static byte[] editItems(
      Schema schema, byte[] bytes, Pointer pointer, @Nullable Object value) throws IOException {
    boolean map = schema.getType() == Schema.Type.MAP;
    Schema type = map ? schema.getValueType() : schema.getElementType();
    Pointer rest = pointer.rest();
    int index = pointer.index();
    List<byte[]> items = new ArrayList<>();
    boolean found = false;
    var in = new AvroReader(bytes);
    for (int place = 0, left = in.block();
        left > 0;
        place++, left = left > 1 ? left - 1 : in.block()) {
      int start = in.position();
      boolean named = map ? in.string().equals(pointer.first()) : place == index;
      int from = in.position() - start;
      in.readWhole(type);
      byte[] item = Arrays.copyOfRange(bytes, start, in.position());
      found |= named;
      if (!named) {
        items.add(item);
      } else if (value != null || !rest.isEmpty()) {
        items.add(editRange(type, item, from, item.length, rest, value));
      }
    }
    if (!found) {
      if (value == null) {
        return bytes;
      }
      if (!map) {
        pointer.checkAppends();
      }
      items.add(AvroWriter.encodeItem(map ? pointer.first() : null, type, rest.wrap(value)));
    }
    return AvroWriter.block(items);
  }
}
