package dev.reprise.content.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.ProtoType;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Turns the text of .proto files into descriptors. It keeps what bears on the encoding, so an
 * import that only declares options need not be found.
 */
public final class ProtoFiles {
  /** Registries leave these out of a schema's references. */
  private static final List<FileDescriptor> WELL_KNOWN =
      List.of(
          AnyProto.getDescriptor(),
          ApiProto.getDescriptor(),
          DescriptorProtos.getDescriptor(),
          DurationProto.getDescriptor(),
          EmptyProto.getDescriptor(),
          FieldMaskProto.getDescriptor(),
          StructProto.getDescriptor(),
          TimestampProto.getDescriptor(),
          WrappersProto.getDescriptor());

  /** Confluent's serializers leave these out too. */
  private static final Map<String, String> COMMON =
      Map.of(
          "confluent/type/decimal.proto",
          "package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }",
          "google/type/date.proto",
          "package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }",
          "google/type/money.proto",
          "package google.type; message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }",
          "google/type/timeofday.proto",
          "package google.type; message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }");

  private final Map<String, FileDescriptor> files = new HashMap<>();

  private ProtoFiles() {}

  /**
   * Parses a schema.
   *
   * @param references the files that it imports, by name, each after those that it imports itself
   */
  public static FileDescriptor parse(String text, Map<String, String> references) {
    var parser = new ProtoFiles();
    WELL_KNOWN.forEach(file -> parser.files.put(file.getName(), file));
    COMMON.forEach((name, source) -> parser.add(name, "syntax = \"proto3\"; " + source));
    references.forEach(parser::add);
    return parser.add("schema", text);
  }

  private FileDescriptor add(String name, String text) {
    try {
      ProtoFileElement parsed = ProtoParser.Companion.parse(Location.get(name), text);
      boolean proto3 = parsed.getSyntax() == Syntax.PROTO_3;
      var file =
          FileDescriptorProto.newBuilder()
              .setName(name)
              .setPackage(requireNonNullElse(parsed.getPackageName(), ""))
              .setSyntax(proto3 ? "proto3" : "proto2");
      List<FileDescriptor> imports = new ArrayList<>();
      for (String path :
          Stream.concat(parsed.getImports().stream(), parsed.getPublicImports().stream())
              .toList()) {
        FileDescriptor found = files.get(path);
        if (found != null) {
          if (parsed.getPublicImports().contains(path)) {
            file.addPublicDependency(imports.size());
          }
          file.addDependency(path);
          imports.add(found);
        }
      }
      addTypes(parsed.getTypes(), proto3, file::addMessageType, file::addEnumType);
      FileDescriptor built =
          FileDescriptor.buildFrom(file.build(), imports.toArray(FileDescriptor[]::new));
      files.put(name, built);
      return built;
    } catch (DescriptorValidationException | RuntimeException e) {
      throw new ContentException("its Protobuf schema cannot be read: " + e.getMessage());
    }
  }

  private static void addTypes(
      List<TypeElement> types,
      boolean proto3,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message, proto3));
      } else if (type instanceof EnumElement symbols) {
        var built = EnumDescriptorProto.newBuilder().setName(symbols.getName());
        symbols
            .getConstants()
            .forEach(
                each -> built.addValueBuilder().setName(each.getName()).setNumber(each.getTag()));
        enums.accept(built.build());
      }
    }
  }

  private static DescriptorProto message(MessageElement parsed, boolean proto3) {
    var message = DescriptorProto.newBuilder().setName(parsed.getName());
    // Before the entries of maps, since a record names its message by its place.
    addTypes(parsed.getNestedTypes(), proto3, message::addNestedType, message::addEnumType);
    for (OneOfElement oneOf : parsed.getOneOfs()) {
      for (FieldElement field : oneOf.getFields()) {
        message.addField(field(field, message).setOneofIndex(message.getOneofDeclCount()));
      }
      message.addOneofDeclBuilder().setName(oneOf.getName());
    }
    for (FieldElement each : parsed.getFields()) {
      FieldDescriptorProto.Builder field = field(each, message);
      if (proto3 && each.getLabel() == Field.Label.OPTIONAL) {
        field.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName("_" + each.getName());
      }
      message.addField(field);
    }
    return message.build();
  }

  private static FieldDescriptorProto.Builder field(
      FieldElement parsed, DescriptorProto.Builder message) {
    ProtoType type = ProtoType.get(parsed.getType());
    if (type.isMap()) {
      String entry = "Map" + parsed.getTag() + "Entry";
      message
          .addNestedTypeBuilder()
          .setName(entry)
          .addField(field("key", 1, requireNonNull(type.getKeyType())))
          .addField(field("value", 2, requireNonNull(type.getValueType())))
          .getOptionsBuilder()
          .setMapEntry(true);
      return field(parsed.getName(), parsed.getTag(), ProtoType.get(entry))
          .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    }
    var field = field(parsed.getName(), parsed.getTag(), type);
    if (parsed.getLabel() == Field.Label.REPEATED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    } else if (parsed.getLabel() == Field.Label.REQUIRED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED);
    }
    parsed.getOptions().stream()
        .filter(option -> option.getName().equals("packed"))
        .forEach(option -> field.getOptionsBuilder().setPacked("true".equals(option.getValue())));
    return field;
  }

  /** Whether a named type is a message or an enum is found out when the file is built. */
  private static FieldDescriptorProto.Builder field(String name, int number, ProtoType type) {
    var field =
        FieldDescriptorProto.newBuilder()
            .setName(name)
            .setNumber(number)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return type.isScalar()
        ? field.setType(
            FieldDescriptorProto.Type.valueOf("TYPE_" + type.toString().toUpperCase(Locale.ROOT)))
        : field.setTypeName(type.toString());
  }
}
