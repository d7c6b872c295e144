package dev.reprise.scheduler.replay;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.util.Objects.requireNonNull;

import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.replay.TopicReaders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** Tells dry runs which groups would see a record that is republished to a topic. */
@Component
public final class ConsumerGroups {
  private final KafkaClients kafka;
  private final TopicReaders readers;

  ConsumerGroups(KafkaClients kafka, TopicReaders readers) {
    this.kafka = kafka;
    this.readers = readers;
  }

  public void answer() {
    List<String> topics = readers.questions();
    if (topics.isEmpty()) {
      return;
    }
    Map<String, Set<String>> groupsByTopic = new HashMap<>();
    partitionsByGroup()
        .forEach((group, partitions) ->
            partitions.forEach(partition ->
                groupsByTopic
                    .computeIfAbsent(partition.topic(), topic -> new TreeSet<>())
                    .add(group)));
    topics.forEach(topic -> readers.answer(topic, groupsByTopic.getOrDefault(topic, Set.of())));
  }

  /** A stopped group counts by its offsets, and a new one by its members' assignments. */
  private Map<String, Set<TopicPartition>> partitionsByGroup() {
    Admin admin = kafka.admin();
    Map<String, Set<TopicPartition>> partitions = new HashMap<>();
    List<String> consumers = new ArrayList<>();
    Map<String, ListConsumerGroupOffsetsSpec> committing = new HashMap<>();
    Map<String, ListShareGroupOffsetsSpec> sharing = new HashMap<>();
    for (GroupListing group : resultOf(admin.listGroups().all())) {
      GroupType type = group.type().orElse(GroupType.CLASSIC);
      if (type == GroupType.SHARE) {
        sharing.put(group.groupId(), new ListShareGroupOffsetsSpec());
      } else {
        committing.put(group.groupId(), new ListConsumerGroupOffsetsSpec());
      }
      if (group.protocol().equals("consumer")
          && group.groupState().orElse(null) != GroupState.EMPTY) {
        consumers.add(group.groupId());
      }
      partitions.put(group.groupId(), new HashSet<>());
    }
    var committed = admin.listConsumerGroupOffsets(committing).all();
    var shared = admin.listShareGroupOffsets(sharing).all();
    var described = admin.describeConsumerGroups(consumers).all();
    BiConsumer<String, Set<TopicPartition>> add =
        (group, read) -> requireNonNull(partitions.get(group)).addAll(read);
    resultOf(committed).forEach((group, offsets) -> add.accept(group, offsets.keySet()));
    resultOf(shared).forEach((group, offsets) -> add.accept(group, offsets.keySet()));
    resultOf(described)
        .forEach((group, description) ->
            description
                .members()
                .forEach(member -> add.accept(group, member.assignment().topicPartitions())));
    return partitions;
  }
}
