package dev.reprise.content.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.cel.common.values.NullValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Converts between Protobuf messages and trees. Protobuf's own JSON mapping would make text of
 * 64-bit integers, which expressions could then not compare.
 */
final class ProtoValues {
  private final TreeLimit limit = new TreeLimit();

  /** By the fields' numbers. One that cannot tell unset from its default has that default. */
  Map<String, Object> toTree(Message message) {
    List<FieldDescriptor> fields = new ArrayList<>(message.getDescriptorForType().getFields());
    fields.sort(null);
    Map<String, Object> tree = new LinkedHashMap<>();
    for (FieldDescriptor field : fields) {
      if (!field.hasPresence() || message.hasField(field)) {
        limit.countPart();
        tree.put(field.getName(), fieldToTree(field, message.getField(field)));
      }
    }
    return tree;
  }

  Object fieldToTree(FieldDescriptor field, Object value) {
    if (field.isMapField()) {
      FieldDescriptor values = field.getMessageType().findFieldByNumber(2);
      Map<String, Object> map = new LinkedHashMap<>();
      for (Object each : (List<?>) value) {
        var entry = (Message) each;
        map.put(keyOf(entry), oneToTree(values, entry.getField(values)));
      }
      return map;
    }
    return value instanceof List<?> list
        ? list.stream().map(each -> oneToTree(field, each)).toList()
        : oneToTree(field, value);
  }

  static String keyOf(Message entry) {
    FieldDescriptor keys = entry.getDescriptorForType().findFieldByNumber(1);
    Object key = new ProtoValues().oneToTree(keys, entry.getField(keys));
    return key instanceof String text ? text : Trees.json(key);
  }

  private Object oneToTree(FieldDescriptor field, Object value) {
    return switch (field.getType()) {
      case MESSAGE, GROUP -> toTree((Message) value);
      case ENUM -> {
        var symbol = (EnumValueDescriptor) value;
        yield symbol.getIndex() < 0 ? (Object) (long) symbol.getNumber() : symbol.getName();
      }
      case BYTES -> Trees.base64(((ByteString) value).toByteArray());
      case FLOAT, DOUBLE -> Trees.floating((Number) value);
      case INT32, SINT32, SFIXED32 -> ((Integer) value).longValue();
      case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) value);
      case UINT64, FIXED64 -> Trees.unsigned((Long) value);
      case INT64, SINT64, SFIXED64, BOOL, STRING -> value;
    };
  }

  /** The bytes of one whole field, with its tags. Null, as in Protobuf's JSON, leaves it unset. */
  static ByteString encode(FieldDescriptor field, Object tree) {
    var message = DynamicMessage.newBuilder(field.getContainingType());
    set(message, field, tree);
    return message.buildPartial().toByteString();
  }

  private static void set(Message.Builder message, FieldDescriptor field, Object tree) {
    if (tree instanceof NullValue) {
      return;
    }
    if (field.isMapField()) {
      Descriptor type = field.getMessageType();
      Map<?, ?> map = Trees.as(Map.class, tree, "a map");
      map.forEach((key, value) ->
          message.addRepeatedField(
              field, toMessage(type, Map.of("key", key(type, (String) key), "value", value))));
    } else if (field.isRepeated()) {
      for (Object each : Trees.as(List.class, tree, "a list")) {
        message.addRepeatedField(field, oneToValue(field, each));
      }
    } else {
      message.setField(field, oneToValue(field, tree));
    }
  }

  private static Object key(Descriptor entry, String text) {
    return entry.findFieldByNumber(1).getType() == FieldDescriptor.Type.STRING
        ? text
        : JsonFormat.INSTANCE.read(text.getBytes(UTF_8), null);
  }

  private static Message toMessage(Descriptor type, Map<?, ?> tree) {
    var message = DynamicMessage.newBuilder(type);
    tree.forEach((name, value) -> {
      FieldDescriptor field = type.findFieldByName((String) name);
      if (field == null) {
        throw new ContentException("the new value has a field that " + type.getName() + " lacks");
      }
      if (field.getContainingOneof() != null && message.hasOneof(field.getContainingOneof())) {
        throw new ContentException("the new value has two fields of one oneof");
      }
      set(message, field, value);
    });
    return message.buildPartial();
  }

  private static Object oneToValue(FieldDescriptor field, Object tree) {
    String type = field.getType().name().toLowerCase(Locale.ROOT);
    return switch (field.getType()) {
      case MESSAGE, GROUP ->
          toMessage(field.getMessageType(), Trees.as(Map.class, tree, "a message"));
      case ENUM -> symbol(field, tree);
      case STRING -> Trees.as(String.class, tree, type);
      case BOOL -> Trees.as(Boolean.class, tree, type);
      case BYTES -> ByteString.copyFrom(Trees.asBytes(tree));
      case FLOAT -> Trees.asFloat(tree);
      case DOUBLE -> Trees.asDouble(tree);
      case INT32, SINT32, SFIXED32 -> (int) Trees.asInteger(tree, Integer.SIZE, true, type);
      case UINT32, FIXED32 -> (int) Trees.asInteger(tree, Integer.SIZE, false, type);
      case INT64, SINT64, SFIXED64 -> Trees.asInteger(tree, Long.SIZE, true, type);
      case UINT64, FIXED64 -> Trees.asInteger(tree, Long.SIZE, false, type);
    };
  }

  private static EnumValueDescriptor symbol(FieldDescriptor field, Object tree) {
    var symbols = field.getEnumType();
    String type = "the enum " + symbols.getName();
    EnumValueDescriptor symbol;
    if (tree instanceof String name) {
      symbol = symbols.findValueByName(name);
    } else {
      int number = (int) Trees.asInteger(tree, Integer.SIZE, true, type);
      symbol =
          symbols.isClosed()
              ? symbols.findValueByNumber(number)
              : symbols.findValueByNumberCreatingIfUnknown(number);
    }
    if (symbol == null) {
      throw Trees.misfit(tree, type);
    }
    return symbol;
  }
}
