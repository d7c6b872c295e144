package dev.reprise.content.format;

import static dev.cel.common.values.NullValue.NULL_VALUE;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.WireFormat;
import dev.cel.common.values.NullValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One type of Protobuf message. An edit copies the bytes of all other fields, known or not. */
public record ProtobufFormat(Descriptor root) implements Format {
  /** The library parses a whole message before a {@link TreeLimit} can count its parts. */
  private static final int MAX_BYTES = 1 << 20;

  /** One occurrence of a field, with its tag. */
  private record Entry(int number, ByteString bytes) {
    static Entry holding(FieldDescriptor field, ByteString message) {
      var value = UnknownFieldSet.Field.newBuilder().addLengthDelimited(message).build();
      return new Entry(
          field.getNumber(),
          UnknownFieldSet.newBuilder().addField(field.getNumber(), value).build().toByteString());
    }

    ByteString message() throws IOException {
      CodedInputStream in = bytes.newCodedInput();
      if (WireFormat.getTagWireType(in.readTag()) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        throw damaged();
      }
      return in.readBytes();
    }
  }

  @Override
  public String name() {
    return "protobuf";
  }

  private static ContentException damaged() {
    return new ContentException("it does not fit its Protobuf schema");
  }

  @Override
  public Object read(byte[] bytes, @Nullable Set<String> fields) {
    if (bytes.length > MAX_BYTES) {
      throw new ContentException("it is Protobuf of over 1 MB");
    }
    try {
      return new ProtoValues().toTree(parse(root, ByteString.copyFrom(bytes)));
    } catch (IOException e) {
      throw damaged();
    }
  }

  /** A missing required field is let pass, since it may be just what needs mending. */
  private static DynamicMessage parse(Descriptor type, ByteString bytes) throws IOException {
    return DynamicMessage.newBuilder(type).mergeFrom(bytes).buildPartial();
  }

  @Override
  public byte[] edit(byte[] bytes, Pointer pointer, @Nullable Object value) {
    try {
      return edit(root, ByteString.copyFrom(bytes), pointer, value).toByteArray();
    } catch (IOException e) {
      throw damaged();
    }
  }

  private static ByteString edit(
      Descriptor type, ByteString bytes, Pointer pointer, @Nullable Object value)
      throws IOException {
    FieldDescriptor field = type.findFieldByName(pointer.first());
    Pointer rest = pointer.rest();
    if (field == null || (!rest.isEmpty() && !field.isRepeated() && !isMessage(field))) {
      return absent(bytes, field == null ? pointer : rest, value);
    }
    List<Entry> entries = split(bytes);
    List<Entry> own = entries.stream().filter(each -> each.number() == field.getNumber()).toList();
    if (value == null && own.isEmpty()) {
      return bytes;
    }
    List<Entry> changed;
    if (rest.isEmpty()) {
      changed = whole(field, requireNonNullElse(value, NULL_VALUE));
    } else if (!isMessage(field)) {
      changed = whole(field, editScalars(field, own, rest, value));
    } else if (field.isRepeated()) {
      changed = editMessages(field, own, rest, value);
    } else {
      // Occurrences of a message merge, as their bytes do when they are joined.
      ByteString merged = ByteString.EMPTY;
      for (Entry each : own) {
        merged = merged.concat(each.message());
      }
      changed = List.of(Entry.holding(field, edit(field.getMessageType(), merged, rest, value)));
    }
    return join(replace(entries, field, changed));
  }

  private static boolean isMessage(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
  }

  private static <T> T absent(T unchanged, Pointer pointer, @Nullable Object value) {
    if (value != null) {
      throw new ContentException("the schema has no field '" + pointer.first() + "'");
    }
    return unchanged;
  }

  private static List<Entry> whole(FieldDescriptor field, Object value) throws IOException {
    if (field.isRequired() && value instanceof NullValue) {
      throw new ContentException("the schema needs '" + field.getName() + "'");
    }
    ByteString bytes = ProtoValues.encode(field, value);
    if (isMessage(field) && !field.isRepeated() && !bytes.isEmpty()) {
      var message = (DynamicMessage) parse(field.getContainingType(), bytes).getField(field);
      if (!message.isInitialized()) {
        throw new ContentException("the new value lacks a field that the schema needs");
      }
    }
    return split(bytes);
  }

  private static List<Object> editScalars(
      FieldDescriptor field, List<Entry> own, Pointer pointer, @Nullable Object value)
      throws IOException {
    Object stored = parse(field.getContainingType(), join(own)).getField(field);
    List<Object> list = new ArrayList<>((List<?>) new ProtoValues().fieldToTree(field, stored));
    int index = pointer.index();
    if (!pointer.rest().isEmpty()) {
      return absent(list, pointer.rest(), value);
    }
    if (index >= 0 && index < list.size()) {
      list.remove(index);
      if (value != null) {
        list.add(index, value);
      }
    } else if (value != null) {
      pointer.checkAppends();
      list.add(value);
    }
    return list;
  }

  /** A map is a list of messages too, each with a key and a value. */
  private static List<Entry> editMessages(
      FieldDescriptor field, List<Entry> own, Pointer pointer, @Nullable Object value)
      throws IOException {
    Descriptor type = field.getMessageType();
    boolean map = field.isMapField();
    Pointer rest = pointer.rest();
    Pointer inside =
        map ? new Pointer(Stream.concat(Stream.of("value"), rest.names().stream()).toList()) : rest;
    int index = pointer.index();
    List<Entry> changed = new ArrayList<>();
    boolean found = false;
    for (int place = 0; place < own.size(); place++) {
      Entry entry = own.get(place);
      boolean named =
          map
              ? ProtoValues.keyOf(parse(type, entry.message())).equals(pointer.first())
              : place == index;
      found |= named;
      if (!named) {
        changed.add(entry);
      } else if (!rest.isEmpty()) {
        changed.add(Entry.holding(field, edit(type, entry.message(), inside, value)));
      } else if (value != null) {
        changed.addAll(whole(field, map ? Map.of(pointer.first(), value) : List.of(value)));
      }
    }
    if (!found && value != null) {
      if (!map) {
        pointer.checkAppends();
      }
      Object added = rest.wrap(value);
      changed.addAll(whole(field, map ? Map.of(pointer.first(), added) : List.of(added)));
    }
    return changed;
  }

  /** The field stays where it was, or goes before the first with a higher number. */
  private static List<Entry> replace(
      List<Entry> entries, FieldDescriptor field, List<Entry> changed) {
    List<Entry> result = new ArrayList<>(entries);
    if (field.getContainingOneof() != null && !changed.isEmpty()) {
      for (FieldDescriptor other : field.getContainingOneof().getFields()) {
        result.removeIf(each -> !other.equals(field) && each.number() == other.getNumber());
      }
    }
    int place = result.stream().map(Entry::number).toList().indexOf(field.getNumber());
    if (place < 0) {
      place = (int) result.stream().takeWhile(each -> each.number() < field.getNumber()).count();
    }
    result.removeIf(each -> each.number() == field.getNumber());
    result.addAll(place, changed);
    return result;
  }

  private static List<Entry> split(ByteString bytes) throws IOException {
    List<Entry> entries = new ArrayList<>();
    CodedInputStream in = bytes.newCodedInput();
    while (!in.isAtEnd()) {
      int start = in.getTotalBytesRead();
      int tag = in.readTag();
      in.skipField(tag);
      entries.add(
          new Entry(
              WireFormat.getTagFieldNumber(tag), bytes.substring(start, in.getTotalBytesRead())));
    }
    return entries;
  }

  private static ByteString join(List<Entry> entries) {
    return ByteString.copyFrom(entries.stream().map(Entry::bytes).toList());
  }
}
