package dev.reprise.worker.internal.listener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.reprise.wire.internal.Names;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.support.TopicPartitionOffset;

/**
 * The queue, types and ids of one listener's jobs. They follow from its group and topics, so that
 * waiting jobs outlive the renaming of a class or a method.
 */
final class JobNames {
  private static final Pattern NOT_IN_QUEUE = Pattern.compile("[^a-z0-9_-]");
  private static final Pattern NOT_IN_TYPE = Pattern.compile("[^A-Za-z0-9_.:-]");
  private static final int DIGEST = 12;

  private final String group;
  private final String queue;
  private final @Nullable String statedType;
  private final String typePrefix;
  private final Set<String> topics;

  JobNames(String group, ListenerOptions.Chosen options, ContainerProperties container) {
    this.group = group;
    String statedQueue = options.queue();
    queue = statedQueue == null ? fit(group, NOT_IN_QUEUE, 100) : Names.queue(statedQueue);
    statedType = options.type() == null ? null : Names.type(options.type());
    // Other groups may share a queue that was chosen by hand.
    typePrefix = statedQueue == null ? "" : group + ":";
    Pattern pattern = container.getTopicPattern();
    topics = pattern == null ? topics(container) : Set.of(pattern.pattern());
  }

  String group() {
    return group;
  }

  String queue() {
    return queue;
  }

  Set<String> types() {
    return topics.stream().map(this::type).collect(toSet());
  }

  String type(String topic) {
    if (statedType != null) {
      return statedType;
    }
    String source = topics.contains(topic) ? topic : topics.iterator().next();
    return fit(typePrefix + source, NOT_IN_TYPE, 200);
  }

  /** The timestamp tells apart records at the same place in a topic that was made again. */
  String id(ConsumerRecord<?, ?> record) {
    String place = record.topic() + ":" + record.partition() + ":" + record.offset();
    return fit(group + ":" + place + ":" + record.timestamp(), NOT_IN_TYPE, 255);
  }

  private static Set<String> topics(ContainerProperties container) {
    TopicPartitionOffset[] partitions = container.getTopicPartitions();
    return partitions == null
        ? Set.copyOf(Arrays.asList(requireNonNull(container.getTopics())))
        : Arrays.stream(partitions).map(TopicPartitionOffset::getTopic).collect(toSet());
  }

  /** Text that has to be changed gets a digest, so that different texts never share a name. */
  private static String fit(String text, Pattern forbidden, int limit) {
    if (text.length() <= limit && !forbidden.matcher(text).find()) {
      return text;
    }
    String clean = forbidden.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("-");
    String digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    return clean.substring(0, Math.min(clean.length(), limit - DIGEST - 1))
        + "-"
        + digest.substring(digest.length() - DIGEST);
  }
}
