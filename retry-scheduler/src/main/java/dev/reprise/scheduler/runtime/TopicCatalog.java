package dev.reprise.scheduler.runtime;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.springframework.stereotype.Component;

/** Creates the topics that are missing, again if they are deleted, and knows those that exist. */
@Component
public final class TopicCatalog {
  static final Duration REFRESH = Duration.ofSeconds(3);

  /** How soon a topic that is newly wanted, or missing, is looked for. */
  static final Duration SOON = Duration.ofMillis(250);

  private static final short SAFE_REPLICAS = 3;

  private final KafkaClients kafka;
  private final SchedulerProperties properties;
  private final Bustle bustle;
  private final Topics topics;
  private final List<String> common;
  private final Set<String> wanted = ConcurrentHashMap.newKeySet();
  private final Map<String, TopicDescription> known = new ConcurrentHashMap<>();
  private volatile boolean ready;
  private volatile boolean reachable;
  private long refreshedAt;

  TopicCatalog(KafkaClients kafka, SchedulerProperties properties, Bustle bustle) {
    this.bustle = bustle;
    this.kafka = kafka;
    this.properties = properties;
    topics = kafka.topics();
    common = List.of(topics.jobs(), topics.outcomes(), topics.dlq(), topics.control());
    wanted.addAll(common);
  }

  /** Whether the queue's tier topics exist. If they do not, they soon will. */
  public boolean provide(String queue) {
    List<String> tiers = topics.tiers(queue);
    if (wanted.addAll(tiers)) {
      bustle.stir();
    }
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
      bustle.stir();
      create(missing);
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

  /**
   * A topic keeps its replicas for good, so they must not follow the brokers that happen to be up.
   * The controller also counts those that are down, and refuses only more replicas than it has
   * brokers. In a new cluster, groups have no coordinator until the first brokers have all joined.
   */
  private void create(List<String> names) {
    var group = kafka.admin().listConsumerGroupOffsets(topics.schedulerGroup("jobs"));
    resultOf(group.partitionsToOffsetAndMetadata());
    create(names, requireNonNullElse(properties.replicas(), SAFE_REPLICAS));
  }

  private void create(List<String> names, short replicas) {
    var created = kafka.admin().createTopics(names.stream().map(n -> topic(n, replicas)).toList());
    List<String> tooManyReplicas = new ArrayList<>();
    for (var topic : created.values().entrySet()) {
      try {
        resultOf(topic.getValue());
      } catch (KafkaException e) {
        if (e.getCause() instanceof InvalidReplicationFactorException
            && properties.replicas() == null
            && replicas > 1) {
          tooManyReplicas.add(topic.getKey());
        } else if (!(e.getCause() instanceof TopicExistsException)) {
          throw new IllegalStateException(
              "Create the topic "
                  + topic.getKey()
                  + ", or let the scheduler do so: "
                  + e.getCause());
        }
      }
    }
    if (!tooManyReplicas.isEmpty()) {
      create(tooManyReplicas, (short) (replicas - 1));
    }
  }

  private NewTopic topic(String name, short replicas) {
    boolean control = name.equals(topics.control());
    boolean intake = name.equals(topics.jobs());
    // Postgres can make good whatever expires from a tier or from the outcomes.
    Duration kept =
        control
            ? Duration.ofMinutes(10)
            : Duration.ofDays(intake || name.equals(topics.dlq()) ? 7 : 1);
    return new NewTopic(name, control ? 1 : properties.partitions(), replicas)
        .configs(
            Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                Long.toString(kept.toMillis()),
                // With its producer's time, a record stamped long ago would expire at once.
                TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
                "LogAppendTime",
                TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG,
                replicas < SAFE_REPLICAS ? "1" : "2",
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                Integer.toString(KafkaClients.MAX_RECORD / (intake ? 2 : 1))));
  }
}
