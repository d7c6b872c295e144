package dev.reprise.worker.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.internal.Durations;
import dev.reprise.policy.internal.Moment;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/** Reads {@code Retry-After}. HTTP allows whole seconds or a date, but servers send much else. */
final class RetryAfter {
  private static final int MAX_LENGTH = 100;
  private static final String NUMBER = "\\+?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE][+-]?\\d{1,2})?";

  /** A proxy that repeats the header joins its values with commas. */
  private static final Pattern NUMBERS = Pattern.compile(NUMBER + "(?: *, *" + NUMBER + ")*");

  private static final DateTimeFormatter[] DATES =
      Stream.concat(
              Stream.of(DateUtils.STANDARD_PATTERNS),
              Stream.of(DateTimeFormatter.RFC_1123_DATE_TIME))
          // One of the standard forms names no zone.
          .map(format -> format.withZone(ZoneOffset.UTC))
          .toArray(DateTimeFormatter[]::new);

  private RetryAfter() {}

  /** The longest wait that the response asks for; empty if it asks for none that can be read. */
  static Optional<Duration> of(HttpResponse response) {
    // Azure's and OpenAI's services give milliseconds under names of their own.
    Stream<Duration> inMillis =
        Stream.of("Retry-After-Ms", "X-Ms-Retry-After-Ms")
            .flatMap(name -> values(response, name))
            .flatMap(RetryAfter::numbers)
            .map(RetryAfter::millis);
    return Stream.concat(
            values(response, "Retry-After").flatMap(text -> waits(text, now(response))), inMillis)
        .max(Comparator.naturalOrder());
  }

  /** The server's own clock where it gives that, since ours may differ. */
  private static Instant now(HttpResponse response) {
    return requireNonNullElse(DateUtils.parseStandardDate(response, "Date"), Instant.now());
  }

  private static Stream<String> values(HttpResponse response, String name) {
    return Stream.of(response.getHeaders(name))
        .map(header -> requireNonNullElse(header.getValue(), "").replace("\"", "").strip())
        .filter(text -> text.length() <= MAX_LENGTH);
  }

  private static Stream<Double> numbers(String text) {
    return NUMBERS.matcher(text).matches()
        ? Stream.of(text.split(",", -1)).map(Double::valueOf)
        : Stream.empty();
  }

  private static Stream<Duration> waits(String text, Instant now) {
    return NUMBERS.matcher(text).matches()
        ? numbers(text).map(number -> numeric(number, now))
        : Stream.ofNullable(time(text, now)).map(at -> Duration.between(now, at));
  }

  /** Ten digits would be over 30 years, so they are seconds since the epoch; 13, milliseconds. */
  private static Duration numeric(double number, Instant now) {
    if (number >= 1e9 && number < 1e10) {
      return millis(number * 1000 - (double) now.toEpochMilli());
    }
    return millis(
        number >= 1e12 && number < 1e13 ? number - (double) now.toEpochMilli() : number * 1000);
  }

  private static Duration millis(double count) {
    return Duration.ofMillis(Math.clamp(Math.round(count), 0, Durations.MAX.toMillis()));
  }

  private static @Nullable Instant time(String text, Instant now) {
    try {
      Instant date = DateUtils.parseDate(text.replaceAll(" +", " "), DATES);
      return date == null ? Moment.parse("Retry-After", text).from(now) : date;
    } catch (InvalidFieldException _) {
      return null;
    }
  }
}
