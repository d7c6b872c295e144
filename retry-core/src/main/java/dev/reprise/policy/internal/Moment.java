package dev.reprise.policy.internal;

import dev.reprise.policy.InvalidFieldException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** A time given either outright or as a duration from some start. Its string is its header text. */
public sealed interface Moment {
  /** The time itself, where a duration counts from {@code start}. */
  Instant from(Instant start);

  /**
   * Reads a duration, or an ISO instant with {@code Z} or an offset.
   *
   * @throws InvalidFieldException naming {@code field}, if the text is neither
   */
  static Moment parse(String field, String text) {
    String clean = text.strip();
    if (clean.indexOf('-') <= 0) {
      return after(field, Durations.parse(field, clean));
    }
    try {
      return at(field, OffsetDateTime.parse(clean.replace(' ', 'T'), At.FORMAT).toInstant());
    } catch (DateTimeParseException e) {
      throw InvalidFieldException.of(
          field, text, "is not an instant with a zone; write it like 2030-01-31T09:00:00Z");
    }
  }

  /** A duration after the start. An error names {@code field}. */
  static Moment after(String field, Duration duration) {
    return new After(Durations.check(field, duration));
  }

  /** A fixed time. An error names {@code field}. */
  static Moment at(String field, Instant instant) {
    if (instant.isBefore(Instant.EPOCH) || instant.isAfter(At.LATEST)) {
      throw new InvalidFieldException(field, "an instant must be in the years 1970 to 9999");
    }
    return new At(instant);
  }

  /** Relative to the start. */
  record After(Duration duration) implements Moment {
    @Override
    public Instant from(Instant start) {
      return start.plus(duration);
    }

    @Override
    public String toString() {
      return Durations.format(duration);
    }
  }

  /** The same whatever the start. */
  record At(Instant instant) implements Moment {
    /** Also takes an offset with no colon, as {@code strftime} writes it. */
    private static final DateTimeFormatter FORMAT =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXXXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999999Z");

    @Override
    public Instant from(Instant start) {
      return instant;
    }

    @Override
    public String toString() {
      return instant.toString();
    }
  }
}
