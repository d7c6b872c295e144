package dev.reprise.scheduler.adopt;

import static java.util.Objects.requireNonNull;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.wire.Origin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Reads the records that dead letters only point to. */
final class Sources {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /**
   * What one call has read.
   *
   * @param found the records; one that is neither here nor postponed is gone or may not be read
   * @param postponed the places that there was no room for
   */
  record Reading(Map<Origin, ConsumerRecord<byte[], byte[]>> found, Set<Origin> postponed) {}

  private final KafkaClients kafka;

  Sources(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /** Reads about as many bytes as a poll has. Throws while Kafka is unreachable. */
  Reading read(List<Origin> origins) {
    Map<TopicPartition, NavigableMap<Long, List<Origin>>> wanted = new HashMap<>();
    for (Origin origin : origins) {
      if (origin.partition() != null && origin.offset() != null) {
        wanted
            .computeIfAbsent(
                new TopicPartition(origin.topic(), origin.partition()),
                partition -> new TreeMap<>())
            .computeIfAbsent(origin.offset(), offset -> new ArrayList<>())
            .add(origin);
      }
    }
    var reading = new Reading(new HashMap<>(), new HashSet<>());
    if (!wanted.isEmpty()) {
      try (var consumer = new BoundedConsumer(settings())) {
        long room = BoundedConsumer.POLL_BYTES;
        for (var each : wanted.entrySet()) {
          room = read(consumer, each.getKey(), each.getValue(), reading, room);
        }
      }
    }
    return reading;
  }

  private Map<String, Object> settings() {
    Map<String, Object> settings = kafka.consumerSettings();
    // A share group may have read past a transaction that is still open.
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted");
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
    settings.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    return settings;
  }

  /** Gives the room that is left. */
  private static long read(
      BoundedConsumer consumer,
      TopicPartition partition,
      NavigableMap<Long, List<Origin>> wanted,
      Reading reading,
      long room) {
    if (!isReadable(consumer, partition)) {
      return room;
    }
    consumer.assign(List.of(partition));
    long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
    for (Long next = wanted.firstKey();
        next != null && next < end;
        next = wanted.ceilingKey(consumer.position(partition))) {
      if (room <= 0) {
        wanted.tailMap(next).values().forEach(reading.postponed()::addAll);
        break;
      }
      consumer.seek(partition, next);
      long limit = System.nanoTime() + PATIENCE.toNanos();
      // Where the record is gone, the position moves past it all the same.
      while (consumer.position(partition) <= next) {
        if (System.nanoTime() - limit > 0) {
          throw new KafkaException("Could not read " + partition + " at offset " + next);
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          List<Origin> origins = wanted.getOrDefault(record.offset(), List.of());
          origins.forEach(origin -> reading.found().put(origin, record));
          room -= origins.isEmpty() ? 0 : BoundedConsumer.sizeOf(record);
        }
      }
    }
    return room;
  }

  private static boolean isReadable(BoundedConsumer consumer, TopicPartition partition) {
    try {
      return partition.partition() < consumer.partitionsFor(partition.topic()).size();
    } catch (InvalidTopicException | TopicAuthorizationException e) {
      return false;
    }
  }
}
