package dev.reprise.scheduler.metrics;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.DeathReason;
import dev.reprise.store.upkeep.Statistics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One queue's counters. All exist from the start, so that a first event shows as an increase. */
final class QueueMeters {
  private static final Duration[] LATENESS_BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000, 300_000, 3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  final Counter accepted;
  final Counter repeated;
  final Counter succeeded;
  final Counter failed;
  final Counter rescued;

  private final String queue;
  private final Map<DeathReason, Counter> deaths = new EnumMap<>(DeathReason.class);
  private final Timer lateness;
  private final LongAccumulator latest = new LongAccumulator(Math::max, 0);
  private Statistics.Activity reported;

  QueueMeters(String queue, MeterRegistry registry) {
    this.queue = queue;
    Tags tags = Tags.of("queue", queue);
    accepted = registry.counter("reprise.jobs.accepted", tags);
    repeated = registry.counter("reprise.jobs.repeated", tags);
    succeeded = registry.counter("reprise.outcomes", tags.and("outcome", "succeeded"));
    failed = registry.counter("reprise.outcomes", tags.and("outcome", "failed"));
    rescued = registry.counter("reprise.jobs.rescued", tags);
    for (DeathReason reason : DeathReason.values()) {
      deaths.put(reason, registry.counter("reprise.deaths", tags.and("reason", reason.label())));
    }
    lateness =
        Timer.builder("reprise.lateness")
            .description("From when an attempt was due until it started")
            .tags(tags)
            .serviceLevelObjectives(LATENESS_BUCKETS)
            .register(registry);
    reported = new Statistics.Activity(queue, 0, 0, 0, 0, 0);
  }

  Stream<Meter> all() {
    return Stream.concat(
        Stream.of(accepted, repeated, succeeded, failed, rescued, lateness),
        deaths.values().stream());
  }

  void died(DeathReason reason) {
    requireNonNull(deaths.get(reason)).increment();
  }

  void started(long lateMillis) {
    lateness.record(lateMillis, TimeUnit.MILLISECONDS);
    latest.accumulate(lateMillis);
  }

  /** What has happened since the last call, if anything has. */
  Optional<Statistics.Activity> news() {
    Statistics.Activity before = reported;
    reported =
        new Statistics.Activity(
            queue,
            (long) accepted.count(),
            (long) succeeded.count(),
            (long) failed.count(),
            (long) deaths.values().stream().mapToDouble(Counter::count).sum(),
            0);
    return reported.equals(before)
        ? Optional.empty()
        : Optional.of(
            new Statistics.Activity(
                queue,
                reported.accepted() - before.accepted(),
                reported.succeeded() - before.succeeded(),
                reported.failed() - before.failed(),
                reported.died() - before.died(),
                latest.getThenReset()));
  }
}
