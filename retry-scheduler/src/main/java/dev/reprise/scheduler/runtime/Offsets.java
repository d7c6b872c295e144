package dev.reprise.scheduler.runtime;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** How far partitions have been written and read. */
@Component
public final class Offsets {
  private final KafkaClients kafka;

  Offsets(KafkaClients kafka) {
    this.kafka = kafka;
  }

  public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.latest());
  }

  /** Below these offsets the group reads nothing more: it has committed them, or they are gone. */
  public Map<TopicPartition, Long> passed(String group, Collection<TopicPartition> partitions) {
    Map<TopicPartition, Long> passed = list(partitions, OffsetSpec.earliest());
    resultOf(kafka.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach((partition, commit) -> {
          if (commit != null) {
            passed.computeIfPresent(partition, (p, start) -> Math.max(start, commit.offset()));
          }
        });
    return passed;
  }

  private Map<TopicPartition, Long> list(Collection<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    partitions.forEach(partition -> asked.put(partition, spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    resultOf(kafka.admin().listOffsets(asked).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }
}
