package dev.reprise.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.reprise.api.dlq.ReplayView;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.job.JobDetail;
import dev.reprise.api.job.Wording;
import dev.reprise.api.queue.QueueView;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Text;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Formats values for templates.
 *
 * @param now the database's time
 */
public record Show(Instant now) {
  public String count(long number) {
    return NumberFormat.getIntegerInstance(Locale.US).format(number);
  }

  public String jobs(long number) {
    return count(number) + (number == 1 ? " job" : " jobs");
  }

  public String decimal(@Nullable Double number) {
    return number == null ? "" : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  public String size(long bytes) {
    return bytes < 10_000 ? count(bytes) + " B" : count(Math.round(bytes / 1000.0)) + " kB";
  }

  public String span(long millis) {
    return Wording.span(Duration.ofMillis(millis));
  }

  public String between(Instant start, Instant end) {
    return Wording.span(Duration.between(start, end));
  }

  public String relative(Instant time) {
    Duration ahead = Duration.between(now, time);
    if (ahead.abs().toSeconds() == 0) {
      return "just now";
    }
    long seconds = ahead.abs().toSeconds();
    ChronoUnit enough =
        seconds < 120
            ? ChronoUnit.MILLIS
            : seconds < 2 * 86_400 ? ChronoUnit.MINUTES : ChronoUnit.HOURS;
    String span = Wording.span(ahead.truncatedTo(enough));
    return ahead.isNegative() ? span + " ago" : "in " + span;
  }

  /** One label for how a queue stands. */
  public String status(QueueView queue, LatestAttempts latest) {
    if (queue.paused()) {
      return "paused";
    }
    if (queue.held() != null && !queue.held().equals("limited")) {
      return queue.held();
    }
    if (latest.mostlyFailed()) {
      return "failing";
    }
    if (queue.workers() == 0) {
      return queue.counts().dispatched() > 0 ? "no-worker" : "idle";
    }
    return requireNonNullElse(queue.held(), "running");
  }

  /** One label for how a replay stands. */
  public String state(ReplayView replay, @Nullable String hold) {
    if (replay.state().equals("completed") && replay.counts().refused() > 0) {
      return replay.counts().replayed() == 0 ? "refused" : "partly-refused";
    }
    return hold == null ? replay.state() : "held";
  }

  /**
   * What a replay selected: the cause of its group, if it has one, and its filter's other fields.
   */
  public String selection(ReplayView replay) {
    List<String> parts = new ArrayList<>();
    var filter = (ObjectNode) JsonMapper.shared().readTree(replay.filter());
    if (replay.error() != null) {
      parts.add((simple(replay.error()) + " " + requireNonNullElse(replay.cause(), "")).strip());
      filter.remove("group");
    }
    if (!filter.isEmpty()) {
      parts.add(describe(filter));
    }
    return parts.isEmpty() ? "all dead jobs" : String.join("; ", parts);
  }

  /** The query for the dead jobs that match a replay's filter now, without its hidden fields. */
  public String query(ReplayView replay) {
    return JsonMapper.shared()
        .readTree(replay.filter())
        .propertyStream()
        .filter(field -> !field.getValue().asString().equals("(hidden)"))
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue().asString(), UTF_8))
        .collect(joining("&"));
  }

  /** An audit entry's JSON, as words. */
  public String detail(@Nullable String json) {
    return json == null ? "" : describe(JsonMapper.shared().readTree(json));
  }

  private static String describe(JsonNode value) {
    if (value.isNull() || (value.isContainer() && value.isEmpty())) {
      return "none";
    }
    if (value.isArray()) {
      return value.valueStream().map(Show::describe).collect(joining(" and "));
    }
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(field ->
              field.getKey().replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT)
                  + (field.getValue().isObject() ? " (%s)" : ": %s")
                      .formatted(describe(field.getValue())))
          .collect(joining(", "));
    }
    if (value.isBoolean()) {
      return value.booleanValue() ? "yes" : "no";
    }
    return value.isNumber()
        ? value.decimalValue().stripTrailingZeros().toPlainString()
        : value.asString();
  }

  /** A label such as {@code no-worker}, as words. */
  public String words(String label) {
    return label.replace('-', ' ');
  }

  /** A class's name without its package and outer class. Any other error's name stays whole. */
  public String simple(String error) {
    return error.replaceFirst("^(?:[a-z_]\\w*\\.)+(?:\\w+\\$)*(?=[A-Z])", "");
  }

  public String bytes(@Nullable Bytes bytes) {
    if (bytes == null) {
      return "null";
    }
    return Text.bounded(
        bytes.text() == null ? "base64 " + bytes.base64() : bytes.text(), Outcome.MAX_KEPT_RESULT);
  }

  public String key(JobDetail job) {
    String decoded = job.decodedKey() == null ? null : job.decodedKey().value();
    return bytes(decoded == null ? job.key() : Bytes.ofText(decoded));
  }

  public String indented(String json) {
    return ValueView.indented(json).orElse(json);
  }

  /** Whether a result is a web address and nothing else, and so is safe as a link. */
  public boolean isLink(Bytes result) {
    return result.text() != null && result.text().matches("https?://\\S+\\s*");
  }
}
