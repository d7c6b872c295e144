package dev.reprise.scheduler.runtime;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;

import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.springframework.stereotype.Component;

/** Creates the topics that are missing, again if they are deleted, and knows those that exist. */
@Component
public final class TopicCatalog {
  static final Duration REFRESH = Duration.ofSeconds(3);

  /** How soon a topic that is newly wanted, or missing, is looked for. */
  static final Duration SOON = Duration.ofMillis(250);

  private final KafkaClients kafka;
  private final SchedulerProperties properties;
  private final Topics topics;
  private final List<String> common;
  private final Set<String> wanted = ConcurrentHashMap.newKeySet();
  private final Map<String, TopicDescription> known = new ConcurrentHashMap<>();
  private volatile boolean ready;
  private volatile boolean reachable;
  private long refreshedAt;

  TopicCatalog(KafkaClients kafka, SchedulerProperties properties) {
    this.kafka = kafka;
    this.properties = properties;
    topics = kafka.topics();
    common = List.of(topics.jobs(), topics.outcomes(), topics.dlq(), topics.control());
    wanted.addAll(common);
  }

  /** Whether the queue's tier topics exist. If they do not, they soon will. */
  public boolean provide(String queue) {
    List<String> tiers = topics.tiers(queue);
    wanted.addAll(tiers);
    return known.keySet().containsAll(tiers);
  }

  /** Tells a topic from an earlier one of the same name; 0 while there is none. */
  public long identity(String topic) {
    TopicDescription description = known.get(topic);
    return description == null ? 0 : description.topicId().getLeastSignificantBits();
  }

  public List<TopicPartition> partitions(String topic) {
    return Stream.ofNullable(known.get(topic))
        .flatMap(description -> description.partitions().stream())
        .map(partition -> new TopicPartition(topic, partition.partition()))
        .toList();
  }

  Map<String, TopicDescription> known() {
    return Map.copyOf(known);
  }

  /** Whether the topics that all queues share have been seen. */
  boolean isReady() {
    return ready;
  }

  /** Whether those topics were there at the last look. */
  public boolean isReachable() {
    return reachable;
  }

  void refresh() {
    if (reachable
        && known.size() == wanted.size()
        && System.nanoTime() - refreshedAt < REFRESH.toNanos()) {
      return;
    }
    List<String> missing;
    try {
      missing = describe();
    } catch (KafkaException e) {
      reachable = false;
      throw e;
    }
    refreshedAt = System.nanoTime();
    reachable = known.keySet().containsAll(common);
    ready |= reachable;
    if (!missing.isEmpty()) {

      new TopicCreation(kafka, properties).create(missing);
    }
  }

  /** Gives the topics that are absent or, to this principal, hidden. */
  private List<String> describe() {
    List<String> missing = new ArrayList<>();
    for (var topic :
        kafka.admin().describeTopics(List.copyOf(wanted)).topicNameValues().entrySet()) {
      try {
        known.put(topic.getKey(), resultOf(topic.getValue()));
      } catch (KafkaException e) {
        if (!(e.getCause() instanceof UnknownTopicOrPartitionException
            || e.getCause() instanceof TopicAuthorizationException)) {
          throw e;
        }
        known.remove(topic.getKey());
        missing.add(topic.getKey());
      }
    }
    return missing;
  }
}
