package dev.reprise.scheduler.runtime;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.wire.internal.Topics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;

/** One attempt to create topics, with as many replicas and settings as the cluster will take. */
final class TopicCreation {
  private final Admin admin;
  private final Topics topics;
  private final SchedulerProperties properties;
  private final Set<Map.Entry<String, String>> refused = new HashSet<>();
  private short replicas;

  TopicCreation(KafkaClients kafka, SchedulerProperties properties) {
    admin = kafka.admin();
    topics = kafka.topics();
    this.properties = properties;
    replicas = requireNonNullElse(properties.replicas(), TopicSetting.SAFE_REPLICAS);
  }

  /**
   * A topic keeps its replicas for good, so they must not follow the brokers that happen to be up.
   * The controller also counts those that are down, and refuses only more replicas than it has
   * brokers. In a new cluster, groups have no coordinator until the first brokers have all joined.
   *
   * @throws IllegalStateException naming a topic that could not be created, once the rest have been
   */
  void create(List<String> names) {
    var group = admin.listConsumerGroupOffsets(topics.schedulerGroup("jobs"));
    resultOf(group.partitionsToOffsetAndMetadata());
    SortedMap<String, Throwable> failures = request(names);
    while (askForLess(failures)) {
      failures = request(List.copyOf(failures.keySet()));
    }
    if (!failures.isEmpty()) {
      var first = failures.firstEntry();
      throw new IllegalStateException(
          "Create the topic %s, or let the scheduler do so: %s"
              .formatted(first.getKey(), first.getValue()));
    }
  }

  private SortedMap<String, Throwable> request(List<String> names) {
    SortedMap<String, Throwable> failures = new TreeMap<>();
    admin
        .createTopics(names.stream().map(name -> topic(name, settings(name))).toList())
        .values()
        .forEach((name, created) -> {
          try {
            resultOf(created);
          } catch (KafkaException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
              failures.put(name, requireNonNullElse(e.getCause(), e));
            }
          }
        });
    return failures;
  }

  /** Gives whether another request, for less, is worth making. */
  private boolean askForLess(Map<String, Throwable> failures) {
    for (var failure : failures.entrySet()) {
      if (failure.getValue() instanceof InvalidReplicationFactorException
          && properties.replicas() == null
          && replicas > 1) {
        replicas--;
        return true;
      }
      if (isRefusal(failure.getValue()) && findRefused(failure.getKey())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Not every broker says which setting it refuses, so dry runs add them one at a time. Gives
   * whether any was newly refused.
   */
  private boolean findRefused(String name) {
    Map<String, String> accepted = new HashMap<>();
    int before = refused.size();
    for (TopicSetting setting : TopicSetting.of(topics, name, replicas)) {
      for (String value : untried(setting)) {
        accepted.put(setting.name(), value);
        if (!isRefused(topic(name, accepted))) {
          break;
        }
        accepted.remove(setting.name());
        refused.add(Map.entry(setting.name(), value));
      }
    }
    return refused.size() > before;
  }

  private boolean isRefused(NewTopic topic) {
    try {
      resultOf(
          admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(true)).all());
      return false;
    } catch (KafkaException e) {
      return isRefusal(requireNonNullElse(e.getCause(), e));
    }
  }

  /** The classes are compared exactly, because Kafka derives many unrelated errors from them. */
  private static boolean isRefusal(Throwable error) {
    return Set.of(
            PolicyViolationException.class,
            InvalidConfigurationException.class,
            InvalidRequestException.class)
        .contains(error.getClass());
  }

  private List<String> untried(TopicSetting setting) {
    return setting.values().stream()
        .filter(value -> !refused.contains(Map.entry(setting.name(), value)))
        .toList();
  }

  private Map<String, String> settings(String name) {
    Map<String, String> settings = new HashMap<>();
    for (TopicSetting setting : TopicSetting.of(topics, name, replicas)) {
      untried(setting).stream().findFirst().ifPresent(value -> settings.put(setting.name(), value));
    }
    return settings;
  }

  private NewTopic topic(String name, Map<String, String> settings) {
    int partitions = name.equals(topics.control()) ? 1 : properties.partitions();
    return new NewTopic(name, partitions, replicas).configs(Map.copyOf(settings));
  }
}
