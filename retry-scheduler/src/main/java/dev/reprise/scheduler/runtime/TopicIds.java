package dev.reprise.scheduler.runtime;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * The ids of the topics that one consumer reads, as they were when it began to. Kafka's consumer
 * knows a topic by its name alone, and carries its position over to a new topic of that name.
 */
final class TopicIds {
  /** Adopted topics are not in the catalog, so Kafka is asked about them this often. */
  private static final long ASK_NANOS = TopicCatalog.REFRESH.toNanos();

  private final TopicCatalog catalog;
  private final KafkaClients kafka;
  private final Map<String, Long> ids = new HashMap<>();
  private long askedAt = System.nanoTime();

  TopicIds(TopicCatalog catalog, KafkaClients kafka) {
    this.catalog = catalog;
    this.kafka = kafka;
  }

  /** Notes the ids of topics that are new to this consumer. Throws if one cannot be had. */
  void add(Collection<String> topics) {
    List<String> added = topics.stream().filter(topic -> !ids.containsKey(topic)).toList();
    ids.putAll(present(added, true));
    for (String topic : added) {
      if (!ids.containsKey(topic)) {
        throw new KafkaException("The topic " + topic + " was deleted as it was assigned");
      }
    }
  }

  long of(String topic) {
    return requireNonNull(ids.get(topic), topic);
  }

  boolean isAdopted(String topic) {
    return catalog.identity(topic) == 0;
  }

  /** Throws if a topic has been made anew since its id was noted. */
  void checkSame() {
    boolean ask = System.nanoTime() - askedAt > ASK_NANOS;
    Map<String, Long> present = present(ids.keySet(), ask);
    if (ask) {
      askedAt = System.nanoTime();
    }
    present.forEach((topic, id) -> {
      if (id != of(topic)) {
        throw new IllegalStateException("The topic " + topic + " was deleted and made again");
      }
    });
  }

  void clear() {
    ids.clear();
  }

  /** Leaves out the topics that do not exist. */
  private Map<String, Long> present(Collection<String> topics, boolean askKafka) {
    Map<String, Long> present = new HashMap<>();
    topics.forEach(topic -> present.put(topic, catalog.identity(topic)));
    present.values().removeIf(id -> id == 0);
    if (askKafka && present.size() < topics.size()) {
      List<String> others = topics.stream().filter(topic -> !present.containsKey(topic)).toList();
      for (var topic : kafka.admin().describeTopics(others).topicNameValues().entrySet()) {
        try {
          present.put(
              topic.getKey(), resultOf(topic.getValue()).topicId().getLeastSignificantBits());
        } catch (KafkaException e) {
          if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
            throw e;
          }
        }
      }
    }
    return present;
  }
}
