package dev.reprise.internal.deadletter;

import dev.reprise.policy.Failure;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JsonHeaders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a framework's headers say about a record on a dead-letter topic.
 *
 * @param origin null where the format is unknown or names no topic
 * @param failure null where the format is unknown
 * @param pointerOnly whether the writer left the key, value and headers at the origin
 */
public record DeadLetter(@Nullable Origin origin, @Nullable Failure failure, boolean pointerOnly) {
  /** The error of a pointer whose record is gone. Such a job runs only if it is given a value. */
  public static final String VALUE_MISSING = "value-missing";

  /** Never throws. Of several frameworks' headers on one record, the last to be added count. */
  public static DeadLetter read(Payload record) {
    List<Header> headers = JsonHeaders.decoded(record.headers());
    for (Header header : headers.reversed()) {
      Format format = Format.ofHeader(header.name());
      if (format != null) {
        var facts = new Facts(format, headers);
        boolean pointerOnly = format == Format.SHARE_GROUP && record.value() == null;
        return new DeadLetter(facts.origin(), facts.failure(), pointerOnly);
      }
    }
    return new DeadLetter(null, null, false);
  }
}
