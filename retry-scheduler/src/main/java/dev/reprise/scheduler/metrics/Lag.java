package dev.reprise.scheduler.metrics;

import dev.reprise.scheduler.runtime.Chores;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.scheduler.runtime.Offsets;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.wire.Topics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** The records that schedulers have yet to take in, of jobs and of outcomes. */
@Component
final class Lag {
  Lag(
      MeterRegistry registry,
      KafkaClients kafka,
      TopicCatalog catalog,
      Offsets offsets,
      Chores chores) {
    Topics topics = kafka.topics();
    Map.of("jobs", topics.jobs(), "outcomes", topics.outcomes())
        .forEach((feed, topic) -> {
          var lag = new Reading<Long>();
          Gauge.builder("reprise.lag.records", () -> lag.get(Long::doubleValue))
              .tag("feed", feed)
              .register(registry);
          chores.every(
              "Measuring the lag of " + feed,
              Duration.ofSeconds(10),
              Chores.SELDOM,
              () -> {
                List<TopicPartition> partitions = catalog.partitions(topic);
                long passed = sum(offsets.passed(topics.schedulerGroup(feed), partitions));
                lag.set(Math.max(0, sum(offsets.ends(partitions)) - passed));
              });
        });
  }

  private static long sum(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().mapToLong(offset -> offset).sum();
  }
}
