package dev.reprise.scheduler.metrics;

import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.scheduler.runtime.Offsets;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.wire.internal.Topics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** The records that schedulers have yet to take in, of jobs and of outcomes. */
@Component
public final class Lag {
  private record Feed(String name, String topic, Reading<Long> lag) {}

  private final Topics topics;
  private final TopicCatalog catalog;
  private final Offsets offsets;
  private final List<Feed> feeds;

  Lag(MeterRegistry registry, KafkaClients kafka, TopicCatalog catalog, Offsets offsets) {
    this.catalog = catalog;
    this.offsets = offsets;
    topics = kafka.topics();
    feeds =
        List.of(
            new Feed("jobs", topics.jobs(), new Reading<>()),
            new Feed("outcomes", topics.outcomes(), new Reading<>()));
    for (Feed feed : feeds) {
      Gauge.builder("reprise.lag.records", () -> feed.lag().get(Long::doubleValue))
          .tag("feed", feed.name())
          .register(registry);
    }
  }

  public void measure() {
    for (Feed feed : feeds) {
      List<TopicPartition> partitions = catalog.partitions(feed.topic());
      long passed = sum(offsets.passed(topics.schedulerGroup(feed.name()), partitions));
      feed.lag().set(Math.max(0, sum(offsets.ends(partitions)) - passed));
    }
  }

  private static long sum(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().mapToLong(offset -> offset).sum();
  }
}
