package dev.reprise.wire.internal;

import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/**
 * What schedulers tell all workers, several times a second, on the control topic. Each pulse
 * replaces those that were read earlier.
 *
 * @param now the database's time, to the microsecond
 * @param readAt when the lists were read from the database; null from a scheduler of release 0.1
 * @param paused the queues whose jobs must not start
 * @param limited the queues with a rate, a cap or a breaker, whose retries no worker runs itself
 * @param cancelled the tickets of the jobs that were cancelled after their dispatch
 */
public record Pulse(
    Instant now,
    @Nullable Long readAt,
    Set<String> paused,
    Set<String> limited,
    Set<String> cancelled) {
  /** No attempt starts on lists that are older than this, so no cancel takes longer to hold. */
  public static final long FRESH_MILLIS = 2000;

  public byte[] toJson() {
    return Json.write(out -> {
      out.writeNumberProperty("v", Json.VERSION);
      out.writeNumberProperty("now", now.toEpochMilli());
      out.writeNumberProperty("micros", now.get(ChronoField.MICRO_OF_SECOND) % 1000);
      if (readAt != null) {
        out.writeNumberProperty("readAt", readAt);
      }
      Json.strings(out, "paused", paused);
      Json.strings(out, "limited", limited);
      Json.strings(out, "cancelled", cancelled);
    });
  }

  /** Reads the JSON form, or throws {@link WireFormatException}. */
  public static Pulse fromJson(byte @Nullable [] json) {
    return Json.read(json, Pulse::read);
  }

  private static Pulse read(JsonParser in) {
    int version = 0;
    Long now = null;
    int micros = 0;
    Long readAt = null;
    Set<String> paused = Set.of();
    Set<String> limited = Set.of();
    Set<String> cancelled = Set.of();
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "v" -> version = in.getIntValue();
        case "now" -> now = Json.millis(in);
        case "micros" -> micros = in.getIntValue() % 1000;
        case "readAt" -> readAt = Json.millis(in);
        case "limited" -> limited = Set.copyOf(Json.strings(in));
        case "cancelled" -> cancelled = Set.copyOf(Json.strings(in));
        case "paused" -> paused = Set.copyOf(Json.strings(in));
        default -> in.skipChildren();
      }
    }
    Json.checkVersion(version);
    return new Pulse(
        Instant.ofEpochMilli(Json.required(now, "now")).plusNanos(1000L * micros),
        readAt,
        paused,
        limited,
        cancelled);
  }
}
