package dev.reprise.store.accept;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.job.HeaderBytes;
import dev.reprise.store.queue.Lane;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Text;
import dev.reprise.wire.internal.TraceHeaders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What makes two records with one id the same failure: the type, the key, the value, the user's
 * headers and the origin's topic, partition and offset. Trace headers do not count, because an
 * instrumented producer writes new ones at each send.
 */
final class FailureIdentity {
  /** Characters of an id that leave room, at 3 bytes each, for a suffix within 255 bytes. */
  private static final int KEPT_OF_ID = 70;

  private FailureIdentity() {}

  static boolean same(NewJob earlier, NewJob job) {
    Payload first = earlier.request().payload();
    Payload second = job.request().payload();
    return earlier.lane().equals(job.lane())
        && Arrays.equals(first.key(), second.key())
        && Arrays.equals(first.value(), second.value())
        && same(first.headers(), second.headers())
        && isFrom(job, earlier.request().origin());
  }

  static boolean same(List<Header> some, List<Header> others) {
    return TraceHeaders.without(some).equals(TraceHeaders.without(others));
  }

  /** An unread job has its origin among its headers, where it has been compared already. */
  static boolean isFrom(NewJob job, @Nullable Origin origin) {
    return job.isUnread() || place(job.request().origin()).equals(place(origin));
  }

  /** An id that follows from the failure, so that one which is delivered twice is kept once. */
  static String otherId(NewJob job) {
    String place = job.isUnread() ? "" : place(job.request().origin());
    return otherId(job.id(), job.lane(), job.request().payload(), place);
  }

  static String otherId(String id, Lane lane, Payload payload, String place) {
    List<Header> content = new ArrayList<>(TraceHeaders.without(payload.headers()));
    content.add(new Header(id + place, payload.key()));
    content.add(new Header(lane.type(), payload.value()));
    return withSuffix(id, UUID.nameUUIDFromBytes(requireNonNull(HeaderBytes.encode(content))));
  }

  static String withSuffix(String id, UUID suffix) {
    return Text.bounded(id, KEPT_OF_ID) + "~" + suffix;
  }

  private static String place(@Nullable Origin origin) {
    return origin == null
        ? ""
        : "\n" + origin.topic() + "\n" + origin.partition() + "\n" + origin.offset();
  }
}
