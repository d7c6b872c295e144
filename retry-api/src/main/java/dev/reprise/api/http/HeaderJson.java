package dev.reprise.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Header;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of a job's headers. Names may repeat, and a value may be null. */
public record HeaderJson(@Nullable String name, @Nullable Bytes value) {

  public static List<HeaderJson> of(List<Header> headers) {
    return headers.stream().map(h -> new HeaderJson(h.name(), Bytes.of(h.value()))).toList();
  }

  /** Throws {@link InvalidFieldException} naming an entry of the field. */
  public static List<Header> decode(String field, List<HeaderJson> json) {
    List<Header> headers = new ArrayList<>();
    for (HeaderJson header : json) {
      String entry = field + "[" + headers.size() + "]";
      headers.add(Fields.within(entry, Fields.required(entry, header)::decode));
    }
    return headers;
  }

  private Header decode() {
    byte[] checked = Bytes.encode("name", Fields.required("name", name));
    return new Header(new String(checked, UTF_8), Bytes.decode("value", value));
  }
}
