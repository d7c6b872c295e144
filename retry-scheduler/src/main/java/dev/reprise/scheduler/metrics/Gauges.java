package dev.reprise.scheduler.metrics;

import static java.util.Objects.requireNonNull;

import dev.reprise.scheduler.dispatch.Lease;
import dev.reprise.scheduler.dispatch.QueueWindow;
import dev.reprise.scheduler.dispatch.QueueWindows;
import dev.reprise.store.upkeep.Statistics;
import dev.reprise.store.upkeep.Statistics.Levels;
import dev.reprise.store.upkeep.Statistics.Snapshot;
import dev.reprise.wire.internal.ServiceClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.springframework.stereotype.Component;

/**
 * The state of the whole installation, which every scheduler reports alike. It is read ahead of
 * time, so a scrape touches neither Postgres nor Kafka.
 */
@Component
public final class Gauges {
  private final MeterRegistry registry;
  private final Statistics statistics;
  private final JobCounters counters;
  private final QueueWindows windows;
  private final ServiceClock clock;
  private final Map<String, Reading<Levels>> queues = new HashMap<>();
  private final Map<String, List<Gauge>> gauges = new HashMap<>();
  private final Reading<Snapshot> snapshot = new Reading<>();

  Gauges(
      MeterRegistry registry,
      Statistics statistics,
      JobCounters counters,
      QueueWindows windows,
      Lease lease) {
    this.registry = registry;
    this.statistics = statistics;
    this.counters = counters;
    this.windows = windows;
    clock = lease.clock();
    Gauge.builder("reprise.scheduler.working", () -> lease.isHeld() ? 1 : 0).register(registry);
    Gauge.builder("reprise.oldest.snapshot.seconds", () -> snapshot.get(Snapshot::seconds))
        .register(registry);
    Gauge.builder(
            "reprise.oldest.snapshot.transactions", () -> snapshot.get(Snapshot::transactions))
        .register(registry);
  }

  public void read() {
    Set<String> gone = new HashSet<>(queues.keySet());
    for (Levels levels : statistics.levels()) {
      queues.computeIfAbsent(levels.queue(), this::register).set(levels);
      gone.remove(levels.queue());
    }
    gone.forEach(this::forget);
    snapshot.set(statistics.oldestSnapshot());
  }

  private Reading<Levels> register(String queue) {
    counters.of(queue);
    var levels = new Reading<Levels>();
    gauge(queue, levels, "reprise.jobs", Levels::waiting, "state", "waiting");
    gauge(queue, levels, "reprise.jobs", Levels::dispatched, "state", "dispatched");
    gauge(queue, levels, "reprise.jobs", Levels::dead, "state", "dead");
    gauge(queue, levels, "reprise.jobs.held", Levels::heldPaused, "reason", "paused");
    gauge(queue, levels, "reprise.jobs.held", Levels::heldNoWorker, "reason", "no-worker");
    gauge(queue, levels, "reprise.jobs.held", Levels::heldBreaker, "reason", "breaker-open");
    gauge(queue, levels, "reprise.jobs.held", Levels::heldLimited, "reason", "limited");
    gauge(queue, levels, "reprise.jobs.held", Levels::heldBehind, "reason", "behind-another-job");
    gauge(queue, levels, "reprise.workers", Levels::workers);
    gauge(queue, levels, "reprise.breakers.open", Levels::openBreakers);
    gauge(queue, levels, "reprise.queue.paused", now -> now.paused() ? 1 : 0);
    gauge(queue, levels, "reprise.overdue.seconds", now -> overdueSeconds(queue));
    return levels;
  }

  private void forget(String queue) {
    queues.remove(queue);
    counters.forget(queue);
    requireNonNull(gauges.remove(queue)).forEach(registry::remove);
  }

  private double overdueSeconds(String queue) {
    QueueWindow window = windows.of(queue);
    return window == null ? 0 : Math.max(0, clock.millis() - window.firstDue()) / 1000.0;
  }

  private void gauge(
      String queue,
      Reading<Levels> levels,
      String name,
      ToDoubleFunction<Levels> value,
      String... tags) {
    gauges
        .computeIfAbsent(queue, _ -> new ArrayList<>())
        .add(
            Gauge.builder(name, () -> levels.get(value))
                .tag("queue", queue)
                .tags(tags)
                .register(registry));
  }
}
