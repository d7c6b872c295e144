package dev.reprise.worker.internal.listener;

import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.worker.JobFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads a record that was too large for its job from its own topic, when the job is replayed. */
final class OriginReader {
  private final Map<String, Object> settings;

  /** Takes the settings of the listener's consumer, which has read the record before. */
  OriginReader(Map<String, Object> listener) {
    settings = new HashMap<>(listener);
    List.of(
            ConsumerConfig.GROUP_ID_CONFIG,
            ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
            ConsumerConfig.GROUP_PROTOCOL_CONFIG,
            ConsumerConfig.GROUP_REMOTE_ASSIGNOR_CONFIG,
            ConsumerConfig.CLIENT_ID_CONFIG,
            ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG)
        .forEach(settings::remove);
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1);
  }

  /** One at a time, so that a bulk replay does not fetch many large records at once. */
  synchronized Payload read(Origin origin) {
    var bytes = new ByteArrayDeserializer();
    var consumer = new KafkaConsumer<>(settings, bytes, bytes);
    try {
      ConsumerRecord<byte[], byte[]> record = find(consumer, origin);
      // The timestamp tells it from a record at the same place in a topic that was made again.
      if (record == null
          || (origin.timestamp() != null && origin.timestamp() != record.timestamp())) {
        throw JobFailure.named(
                "origin-gone",
                "The record was too large to keep, and is no longer in " + origin.topic())
            .permanent();
      }
      return Payload.of(record);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** The attempt's timeout interrupts this if Kafka does not answer. */
  private static @Nullable ConsumerRecord<byte[], byte[]> find(
      Consumer<byte[], byte[]> consumer, Origin origin) {
    if (origin.partition() == null
        || origin.offset() == null
        || origin.partition() >= consumer.partitionsFor(origin.topic()).size()) {
      return null;
    }
    long offset = origin.offset();
    var partition = new TopicPartition(origin.topic(), origin.partition());
    consumer.assign(List.of(partition));
    consumer.seek(partition, offset);
    long end = consumer.endOffsets(consumer.assignment()).getOrDefault(partition, 0L);
    try {
      while (offset < end && consumer.position(partition) <= offset) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          if (record.offset() == offset) {
            return record;
          }
        }
      }
    } catch (OffsetOutOfRangeException _) {
      // Retention has taken it.
    }
    return null;
  }
}
