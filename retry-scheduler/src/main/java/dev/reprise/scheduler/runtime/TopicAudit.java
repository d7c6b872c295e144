package dev.reprise.scheduler.runtime;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * Mends the unsafe settings of the topics that exist, whoever made them, and says what it may not
 * mend. It leaves replicas and partitions to the operator: more replicas copy a topic across the
 * cluster, and more partitions move keys, which can put ordered jobs out of order.
 */
@Component
public final class TopicAudit {
  private static final Logger LOG = LoggerFactory.getLogger(TopicAudit.class);

  /** A topic is checked when it is first seen, and then this often. */
  private static final Duration AGAIN = Duration.ofMinutes(1);

  private static final int TOPICS_NAMED = 8;
  private static final String RIGHTS =
      "the scheduler lacks the right AlterConfigs, which includes DescribeConfigs";

  private record Check(Uuid topicId, long at, List<String> findings) {}

  private final KafkaClients kafka;
  private final TopicCatalog catalog;
  private final SchedulerProperties properties;
  private final Consumer<String> warn;
  private final Map<String, Check> checks = new HashMap<>();
  private volatile SortedMap<String, String> warnings = new TreeMap<>();

  @Autowired
  TopicAudit(KafkaClients kafka, TopicCatalog catalog, SchedulerProperties properties) {
    this(kafka, catalog, properties, LOG::warn);
  }

  TopicAudit(
      KafkaClients kafka,
      TopicCatalog catalog,
      SchedulerProperties properties,
      Consumer<String> warn) {
    this.warn = warn;
    this.kafka = kafka;
    this.catalog = catalog;
    this.properties = properties;
  }

  /** One sentence for each thing that is still wrong, with the topics that it is wrong with. */
  List<String> warnings() {
    return List.copyOf(warnings.values());
  }

  public void run() {
    Map<String, TopicDescription> known = catalog.known();
    List<TopicDescription> due = known.values().stream().filter(this::isDue).toList();
    boolean changed = checks.keySet().retainAll(known.keySet());
    if (!due.isEmpty()) {
      check(due);
    }
    if (changed || !due.isEmpty()) {
      report();
    }
  }

  private boolean isDue(TopicDescription topic) {
    Check last = checks.get(topic.name());
    return last == null
        || !last.topicId().equals(topic.topicId())
        || System.nanoTime() - last.at() > AGAIN.toNanos();
  }

  private void check(List<TopicDescription> due) {
    int brokers = resultOf(kafka.admin().describeCluster().nodes()).size();
    var configs =
        kafka.admin().describeConfigs(due.stream().map(TopicAudit::resource).toList()).values();
    for (TopicDescription topic : due) {
      List<String> findings = layoutFindings(topic, brokers);
      try {
        mend(topic, requireNonNull(configs.get(resource(topic))), findings);
        checks.put(topic.name(), new Check(topic.topicId(), System.nanoTime(), findings));
      } catch (KafkaException e) {
        // A topic that has just come or gone, or a broker that is away: it is still due.
        if (!(e.getCause() instanceof RetriableException)) {
          throw e;
        }
      }
    }
  }

  private List<String> layoutFindings(TopicDescription topic, int brokers) {
    List<String> findings = new ArrayList<>();
    int replicas = fewest(topic, TopicPartitionInfo::replicas);
    int wanted =
        properties.replicas() == null
            ? Math.min(brokers, TopicSetting.SAFE_REPLICAS)
            : properties.replicas();
    if (replicas < wanted) {
      findings.add(
          ("has a replication factor of %d, not %d, so a broker's failure may stop it or lose"
                  + " records; add replicas with kafka-reassign-partitions")
              .formatted(replicas, wanted));
    }
    if (topic.partitions().size() == 1
        && properties.partitions() > 1
        && !topic.name().equals(kafka.topics().control())) {
      findings.add("has one partition, so one process reads it all; add some with kafka-topics");
    }
    return findings;
  }

  /** Adds what could not be mended to the findings. */
  private void mend(TopicDescription topic, Future<Config> described, List<String> findings) {
    Config config;
    try {
      config = resultOf(described);
    } catch (KafkaException e) {
      findings.add("the settings cannot be checked: " + refusal(e));
      return;
    }
    // Counting only replicas in sync spares an operator who has lowered min.insync.replicas to get
    // through an outage.
    int replicas = fewest(topic, TopicPartitionInfo::isr);
    for (TopicSetting setting : TopicSetting.checked(kafka.topics(), topic.name(), replicas)) {
      // An older or a managed broker may not have the setting.
      Optional.ofNullable(config.get(setting.name()))
          .map(ConfigEntry::value)
          .flatMap(present -> mend(topic, setting, present.strip()))
          .ifPresent(findings::add);
    }
  }

  /** One request for each value, since a broker refuses a request whole. */
  private Optional<String> mend(TopicDescription topic, TopicSetting setting, String found) {
    String present = found;
    String reason = null;
    for (String value : setting.mends(found)) {
      var change =
          new AlterConfigOp(new ConfigEntry(setting.name(), value), AlterConfigOp.OpType.SET);
      try {
        resultOf(
            kafka.admin().incrementalAlterConfigs(Map.of(resource(topic), List.of(change))).all());
        LOG.info("Changed {} of {} from {} to {}", setting.name(), topic.name(), found, value);
        present = value;
        break;
      } catch (KafkaException e) {
        reason = requireNonNullElse(reason, refusal(e));
      }
    }
    return reason == null
        ? Optional.empty()
        : Optional.of(
            "%s is %s, so %s. It cannot be set to %s: %s"
                .formatted(
                    setting.name(), present, setting.risk(), setting.values().getFirst(), reason));
  }

  /** Why Kafka will not do what was asked. Throws the error again if it is not a refusal. */
  private static String refusal(KafkaException error) {
    return switch (error.getCause()) {
      case AuthorizationException _ -> RIGHTS;
      case ApiException refused when !(refused instanceof RetriableException) ->
          String.valueOf(refused.getMessage());
      case null, default -> throw error;
    };
  }

  /** Each finding is logged once, however many topics share it and however long it lasts. */
  private void report() {
    SortedMap<String, List<String>> topicsByFinding = new TreeMap<>();
    new TreeMap<>(checks)
        .forEach((topic, check) -> {
          for (String finding : check.findings()) {
            topicsByFinding.computeIfAbsent(finding, _ -> new ArrayList<>()).add(topic);
          }
        });
    SortedMap<String, String> now = new TreeMap<>();
    topicsByFinding.forEach((finding, topics) -> now.put(finding, names(topics) + ": " + finding));
    now.forEach((finding, warning) -> {
      if (!warnings.containsKey(finding)) {
        warn.accept(warning);
      }
    });
    warnings = now;
  }

  private static String names(List<String> topics) {
    int more = topics.size() - TOPICS_NAMED;
    return more > 0
        ? String.join(", ", topics.subList(0, TOPICS_NAMED)) + " and " + more + " more"
        : String.join(", ", topics);
  }

  private static int fewest(TopicDescription topic, Function<TopicPartitionInfo, List<?>> brokers) {
    return topic.partitions().stream().map(brokers).mapToInt(List::size).min().orElse(0);
  }

  private static ConfigResource resource(TopicDescription topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
  }
}
