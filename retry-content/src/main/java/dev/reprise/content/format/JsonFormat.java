package dev.reprise.content.format;

import static dev.cel.common.values.NullValue.NULL_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** JSON in UTF-8. An edit replaces a range of bytes, so spacing and escapes elsewhere stay. */
public final class JsonFormat implements Format {
  public static final JsonFormat INSTANCE = new JsonFormat();

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Trees.MAX_DEPTH).build())
          .build();

  /**
   * A field of an object or an element of a list, by its offsets.
   *
   * @param name null in a list
   */
  private record Member(@Nullable String name, int start, int valueStart, int end) {}

  private JsonFormat() {}

  @Override
  public String name() {
    return "json";
  }

  @Override
  public Object read(byte[] bytes, @Nullable Set<String> fields) {
    try (JsonParser in = parser(bytes, start(bytes))) {
      if (in.nextToken() != null) {
        Object tree = read(in, fields, new TreeLimit());
        if (in.nextToken() == null) {
          return tree;
        }
      }
      throw notJson();
    } catch (StreamConstraintsException e) {
      throw new ContentException("it is nested too deeply, or has too long a name or number");
    } catch (JacksonException e) {
      throw notJson();
    }
  }

  private static ContentException notJson() {
    return new ContentException("it is not JSON");
  }

  private static int start(byte[] bytes) {
    int length = BYTE_ORDER_MARK.length;
    return Arrays.mismatch(bytes, BYTE_ORDER_MARK) == length ? length : 0;
  }

  /** Its byte offsets count from {@code from}. */
  private static JsonParser parser(byte[] bytes, int from) {
    return FACTORY.createParser(ObjectReadContext.empty(), bytes, from, bytes.length - from);
  }

  private static Object read(JsonParser in, @Nullable Set<String> fields, TreeLimit limit) {
    limit.countPart();
    return switch (in.currentToken()) {
      case START_OBJECT -> {
        Map<String, Object> object = new LinkedHashMap<>();
        for (String name = in.nextName(); name != null; name = in.nextName()) {
          in.nextToken();
          if (fields == null || fields.contains(name)) {
            object.put(name, read(in, null, limit));
          } else {
            in.skipChildren();
          }
        }
        yield object;
      }
      case START_ARRAY -> {
        List<Object> list = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          list.add(read(in, null, limit));
        }
        yield list;
      }
      case VALUE_STRING -> in.getString();
      case VALUE_NUMBER_INT ->
          in.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? new Decimal(in.getString())
              : (Object) in.getLongValue();
      case VALUE_NUMBER_FLOAT -> new Decimal(in.getString());
      case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
      default -> NULL_VALUE;
    };
  }

  @Override
  public byte[] edit(byte[] bytes, Pointer pointer, @Nullable Object value) {
    int start = start(bytes);
    while (bytes[start] <= ' ') {
      start++;
    }
    try {
      return edit(bytes, start, pointer, value);
    } catch (JacksonException e) {
      throw notJson();
    }
  }

  private static byte[] edit(byte[] bytes, int start, Pointer pointer, @Nullable Object value) {
    boolean list = bytes[start] == '[';
    if (!list && bytes[start] != '{') {
      if (value == null) {
        return bytes;
      }
      throw new ContentException("what should hold '" + pointer.first() + "' is no object or list");
    }
    List<Member> members = members(bytes, start);
    int place = list ? pointer.index() : placeOf(pointer.first(), members);
    if (place < 0 || place >= members.size()) {
      return value == null ? bytes : add(bytes, start, members, pointer, value);
    }
    Member member = members.get(place);
    Pointer rest = pointer.rest();
    if (value != null && (rest.isEmpty() || bytes[member.valueStart()] == 'n')) {
      return Splice.of(
          bytes, member.valueStart(), member.end(), Trees.json(rest.wrap(value)).getBytes(UTF_8));
    }
    return rest.isEmpty()
        ? remove(bytes, members, place)
        : edit(bytes, member.valueStart(), rest, value);
  }

  private static List<Member> members(byte[] bytes, int start) {
    List<Member> members = new ArrayList<>();
    try (JsonParser in = parser(bytes, start)) {
      in.nextToken();
      while (!in.nextToken().isStructEnd()) {
        int from = start + (int) in.currentTokenLocation().getByteOffset();
        String name = null;
        if (in.currentToken() == JsonToken.PROPERTY_NAME) {
          name = in.currentName();
          in.nextToken();
        }
        int valueStart = start + (int) in.currentTokenLocation().getByteOffset();
        in.skipChildren().finishToken();
        members.add(
            new Member(name, from, valueStart, start + (int) in.currentLocation().getByteOffset()));
      }
    }
    return members;
  }

  private static int placeOf(String name, List<Member> members) {
    List<@Nullable String> names = members.stream().map(Member::name).toList();
    if (names.indexOf(name) != names.lastIndexOf(name)) {
      throw new ContentException("the value has '" + name + "' twice");
    }
    return names.indexOf(name);
  }

  private static byte[] add(
      byte[] bytes, int start, List<Member> members, Pointer pointer, Object value) {
    String member = Trees.json(pointer.rest().wrap(value));
    if (bytes[start] == '[') {
      pointer.checkAppends();
    } else {
      member = Trees.json(pointer.first()) + ":" + member;
    }
    int end = members.isEmpty() ? start + 1 : members.getLast().end();
    return Splice.of(bytes, end, end, (members.isEmpty() ? member : "," + member).getBytes(UTF_8));
  }

  /** Takes one comma with it. */
  private static byte[] remove(byte[] bytes, List<Member> members, int place) {
    Member member = members.get(place);
    if (place > 0) {
      return Splice.of(bytes, members.get(place - 1).end(), member.end(), new byte[0]);
    }
    int end = members.size() > 1 ? members.get(1).start() : member.end();
    return Splice.of(bytes, member.start(), end, new byte[0]);
  }
}
