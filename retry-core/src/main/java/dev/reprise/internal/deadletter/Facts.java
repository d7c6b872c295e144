package dev.reprise.internal.deadletter;

import dev.reprise.internal.deadletter.Format.Fact;
import dev.reprise.policy.Failure;
import dev.reprise.policy.internal.Wrappers;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one record's headers in one format. What is missing or malformed is unknown. */
final class Facts {
  /** Spring puts this before the cause's message. It is the same for all of a listener's errors. */
  private static final Pattern SPRING_WRAPPER =
      Pattern.compile("^Listener (?:failed|method '[^']*' threw exception); ");

  private static final Set<Fact> PLACE = EnumSet.of(Fact.TOPIC, Fact.PARTITION, Fact.OFFSET);

  private final Format format;
  private final Map<Fact, Header> told = new EnumMap<>(Fact.class);

  /**
   * Of a repeated header the last counts. Where a framework prepends, that gives the place at which
   * the record first failed, but its newest error is in the first set of headers. A set ends where
   * a fact repeats, so that an error with no cause does not borrow an older one's.
   */
  Facts(Format format, List<Header> headers) {
    this.format = format;
    boolean older = false;
    for (Header header : headers) {
      Fact fact = format.facts().get(header.name());
      if (fact != null) {
        older |= format.prepends() && told.containsKey(fact);
        if (!older || PLACE.contains(fact)) {
          told.put(fact, header);
        }
      }
    }
  }

  @Nullable Origin origin() {
    String topic = text(Fact.TOPIC);
    if (topic == null) {
      return null;
    }
    Long partition = number(Fact.PARTITION, Integer.BYTES);
    String connector = text(Fact.CONNECTOR);
    return new Origin(
        topic,
        partition == null || partition > Integer.MAX_VALUE ? null : partition.intValue(),
        number(Fact.OFFSET, Long.BYTES),
        number(Fact.TIMESTAMP, Long.BYTES),
        connector == null ? text(Fact.GROUP) : "connect-" + connector);
  }

  /** Named for the cause, since the exception itself is usually the framework's wrapper. */
  Failure failure() {
    String trace = text(Fact.TRACE, Fact.KEY_TRACE);
    List<Thrown> traced = Thrown.in(trace);
    String text = text(Fact.MESSAGE, Fact.KEY_MESSAGE);
    String message = text == null ? null : SPRING_WRAPPER.matcher(text).replaceFirst("");

    List<Thrown> chain = new ArrayList<>();
    String cause = text(Fact.CAUSE);
    if (cause != null) {
      chain.add(new Thrown(cause, messageOf(cause, traced, message)));
    }
    String error = text(Fact.ERROR, Fact.KEY_ERROR);
    if (error != null) {
      chain.add(new Thrown(error, message));
    }
    chain.addAll(traced);

    Thrown meant =
        chain.isEmpty() ? new Thrown(Failure.UNNAMED, message) : Wrappers.skip(chain, Thrown::type);
    List<String> names =
        Stream.concat(Stream.of(meant), chain.stream())
            .flatMap(thrown -> Stream.of(thrown.type(), thrown.simpleName()))
            .toList();
    return new Failure(
        meant.type(), names, meant.message(), trace, Failure.Verdict.RETRYABLE, null, null);
  }

  /** Spring has no header for the cause's own message, but its trace tells it. */
  private @Nullable String messageOf(String cause, List<Thrown> traced, @Nullable String outer) {
    for (Thrown thrown : traced) {
      if (thrown.type().equals(cause)) {
        return thrown.message();
      }
    }
    String own = text(Fact.CAUSE_MESSAGE);
    return own == null ? outer : own;
  }

  /** The first of these facts that the record has. */
  private @Nullable String text(Fact... facts) {
    for (Fact fact : facts) {
      Header header = told.get(fact);
      String text = header == null ? null : header.text();
      if (text != null && !text.isBlank()) {
        return text.strip();
      }
    }
    return null;
  }

  /** Frameworks write -1 for a position that they do not know. */
  private @Nullable Long number(Fact fact, int width) {
    long number = format.hasBinaryNumbers() ? binary(told.get(fact), width) : decimal(text(fact));
    return number < 0 ? null : number;
  }

  private static long binary(@Nullable Header header, int width) {
    if (header == null || header.value() == null || header.value().length != width) {
      return -1;
    }
    ByteBuffer bytes = ByteBuffer.wrap(header.value());
    return width == Integer.BYTES ? bytes.getInt() : bytes.getLong();
  }

  private static long decimal(@Nullable String text) {
    try {
      return text == null ? -1 : Long.parseLong(text);
    } catch (NumberFormatException _) {
      return -1;
    }
  }
}
