package dev.reprise.wire.internal;

import dev.reprise.policy.Failure;
import dev.reprise.policy.Failure.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/** The {@code error} object of an {@link Outcome}. */
final class FailureJson {
  private FailureJson() {}

  static void write(Failure failure, @Nullable BatchTraces traces, JsonGenerator out) {
    out.writeStringProperty("name", failure.name());
    if (failure.names().size() > 1) {
      Json.strings(out, "names", failure.names().subList(1, failure.names().size()));
    }
    Json.optional(out, "message", failure.message());
    if (traces == null) {
      Json.optional(out, "stackTrace", failure.stackTrace());
    } else if (failure.stackTrace() != null) {
      out.writeName("trace");
      traces.write(TracePatterns.of(failure.stackTrace(), failure.message()), out);
    }
    if (failure.verdict() != Verdict.RETRYABLE) {
      out.writeStringProperty(
          "retry", failure.verdict() == Verdict.PERMANENT ? "never" : "if-listed");
    }
    if (failure.delay() != null) {
      out.writeNumberProperty("delayMs", failure.delay().toMillis());
    }
    if (failure.minDelay() != null) {
      out.writeNumberProperty("minDelayMs", failure.minDelay().toMillis());
    }
  }

  static Failure read(BatchTraces traces, JsonParser in) {
    String pattern = null;
    String name = null;
    List<String> names = List.of();
    String message = null;
    String stackTrace = null;
    Verdict verdict = Verdict.RETRYABLE;
    Duration delay = null;
    Duration minDelay = null;
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "name" -> name = Json.string(in);
        case "names" -> names = Json.strings(in);
        case "message" -> message = Json.string(in);
        case "stackTrace" -> stackTrace = Json.string(in);
        case "trace" -> pattern = traces.readPattern(in);
        case "retry" -> verdict = verdict(Json.string(in));
        case "delayMs" -> delay = Duration.ofMillis(Json.millis(in));
        case "minDelayMs" -> minDelay = Duration.ofMillis(Json.millis(in));
        default -> in.skipChildren();
      }
    }
    return new Failure(
        Json.required(name, "error.name"),
        names,
        message,
        pattern == null ? stackTrace : traces.fill(pattern, message),
        verdict,
        delay,
        minDelay);
  }

  private static Verdict verdict(String retry) {
    return switch (retry.strip().toLowerCase(Locale.ROOT)) {
      case "by-policy" -> Verdict.RETRYABLE;
      case "never" -> Verdict.PERMANENT;
      case "if-listed" -> Verdict.PERMANENT_UNLESS_LISTED;
      default -> throw new WireFormatException("error.retry must be by-policy, never or if-listed");
    };
  }
}
