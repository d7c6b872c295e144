package dev.reprise.worker.internal.run;

import dev.reprise.wire.internal.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.function.Supplier;

/** The meters of one queue, apart from the handlers' times. All exist from the start. */
final class QueueMeters {
  final Counter unreadable;
  final Counter repeated;

  private final String queue;
  private final MeterRegistry registry;
  private final Counter unhandled;
  private final Counter returned;
  private final Counter crashed;
  private final List<Gauge> gauges;

  QueueMeters(String queue, int slots, SlotPool pool, MeterRegistry registry) {
    this.queue = queue;
    this.registry = registry;
    unreadable = skipped("unreadable");
    repeated = skipped("repeated");
    unhandled = skipped("unhandled");
    returned = skipped("returned");
    crashed = skipped("crashed");
    gauges =
        List.of(
            gauge("slots", "Calls to handlers that may run at once", () -> slots),
            gauge("running", "Calls to handlers that are running", pool::runningCount),
            gauge("waiting", "Calls that are due and wait for a slot", pool::waitingCount));
  }

  Counter declined(Outcome.Kind kind) {
    return switch (kind) {
      case UNHANDLED -> unhandled;
      case FAILED -> crashed;
      default -> returned;
    };
  }

  /** A worker that is started again has a new pool to measure. */
  void close() {
    gauges.forEach(registry::remove);
  }

  private Counter skipped(String reason) {
    return Counter.builder("reprise.worker.skipped")
        .description("Records for which no handler was called")
        .tags("queue", queue, "reason", reason)
        .register(registry);
  }

  private Gauge gauge(String name, String description, Supplier<Number> value) {
    return Gauge.builder("reprise.worker." + name, value)
        .description(description)
        .tag("queue", queue)
        .register(registry);
  }
}
