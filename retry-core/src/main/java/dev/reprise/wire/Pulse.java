package dev.reprise.wire;

import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/**
 * What schedulers tell all workers, once a second, on the control topic. Each pulse replaces the
 * one before.
 *
 * @param now the database's time, to the microsecond
 * @param paused the queues whose jobs must not start
 */
public record Pulse(Instant now, Set<String> paused) {

  public byte[] toJson() {
    return Json.write(out -> {
      out.writeNumberProperty("v", Json.VERSION);
      out.writeNumberProperty("now", now.toEpochMilli());
      out.writeNumberProperty("micros", now.get(ChronoField.MICRO_OF_SECOND) % 1000);
      Json.strings(out, "paused", paused);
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
    Set<String> paused = Set.of();
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "v" -> version = in.getIntValue();
        case "now" -> now = Json.millis(in);
        case "micros" -> micros = in.getIntValue() % 1000;
        case "paused" -> paused = Set.copyOf(Json.strings(in));
        default -> in.skipChildren();
      }
    }
    Json.checkVersion(version);
    return new Pulse(
        Instant.ofEpochMilli(Json.required(now, "now")).plusNanos(1000L * micros), paused);
  }
}
