package dev.reprise.scheduler.rescue;

import static java.util.stream.Collectors.groupingBy;

import dev.reprise.scheduler.metrics.JobCounters;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.scheduler.runtime.Offsets;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.store.dispatch.Publications;
import dev.reprise.store.dispatch.Publications.OffsetRange;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.internal.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Makes lost jobs wait again. A job is lost when its workers will never read it, or are past it,
 * and every outcome written until then has been applied without one for it. Time plays no part, so
 * consumer lag never causes a second dispatch.
 */
@Component
public final class Rescuer {
  private static final Logger LOG = LoggerFactory.getLogger(Rescuer.class);

  private final Publications publications;
  private final Lanes lanes;
  private final TopicCatalog catalog;
  private final Offsets offsets;
  private final Topics topics;
  private final JobCounters counters;
  private List<OffsetRange> suspects = List.of();
  private Map<TopicPartition, Long> outcomesWritten = Map.of();

  Rescuer(
      Publications publications,
      Lanes lanes,
      TopicCatalog catalog,
      Offsets offsets,
      KafkaClients kafka,
      JobCounters counters) {
    this.publications = publications;
    this.lanes = lanes;
    this.catalog = catalog;
    this.offsets = offsets;
    this.counters = counters;
    topics = kafka.topics();
  }

  public void look() {
    List<TopicPartition> outcomes = catalog.partitions(topics.outcomes());
    if (outcomes.isEmpty()) {
      return;
    }
    if (!suspects.isEmpty()) {
      if (!haveBeenApplied(outcomes)) {
        return;
      }
      suspects.forEach(this::rescue);
      suspects = List.of();
    }
    List<OffsetRange> found = new ArrayList<>();
    publications.ranges().stream()
        .collect(groupingBy(range -> lanes.get(range.lane()).queue()))
        .forEach((queue, ranges) -> found.addAll(passed(queue, ranges)));
    if (!found.isEmpty()) {
      outcomesWritten = offsets.ends(outcomes);
      suspects = found;
    }
  }

  /** The parts of the ranges that workers will not read, or not again. */
  private List<OffsetRange> passed(String queue, List<OffsetRange> ranges) {
    List<TopicPartition> partitions =
        topics.tiers(queue).stream().flatMap(tier -> catalog.partitions(tier).stream()).toList();
    Map<TopicPartition, Long> passed = offsets.passed(topics.workerGroup(queue), partitions);
    List<OffsetRange> found = new ArrayList<>();
    for (OffsetRange range : ranges) {
      String topic = topics.tier(queue, range.tier());
      long identity = catalog.identity(topic);
      long next = passed.getOrDefault(new TopicPartition(topic, range.partition()), 0L);
      if (identity != 0 && identity != range.topic()) {
        found.add(range);
      } else if (next > range.first()) {
        found.add(range.upTo(next - 1));
      }
    }
    return found;
  }

  private boolean haveBeenApplied(List<TopicPartition> outcomes) {
    Map<TopicPartition, Long> applied = offsets.passed(topics.schedulerGroup("outcomes"), outcomes);
    // A topic that was made anew may end before the offsets that were noted.
    return offsets.ends(outcomes).entrySet().stream()
        .allMatch(end ->
            applied.getOrDefault(end.getKey(), 0L)
                >= Math.min(end.getValue(), outcomesWritten.getOrDefault(end.getKey(), 0L)));
  }

  private void rescue(OffsetRange range) {
    int jobs = publications.withdraw(range);
    if (jobs > 0) {
      String queue = lanes.get(range.lane()).queue();
      counters.rescued(queue, jobs);
      LOG.warn(
          "Kafka no longer holds {} jobs of {} or their outcomes; they will run again",
          jobs,
          queue);
    }
  }
}
