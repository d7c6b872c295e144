package dev.reprise.scheduler.runtime;

import dev.reprise.internal.consumer.BoundedConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** The records of several polls, up to a number and a size. */
final class PollBatch {
  /** Small, because only this bounds a poll of records that have nothing but headers. */
  static final int RECORDS_PER_POLL = 100;

  private static final int MAX_RECORDS = 5000;

  final List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
  final Map<TopicPartition, OffsetAndMetadata> reached = new HashMap<>();
  private long bytes;

  /** Waits up to this long for records, and takes those that have arrived while there is room. */
  void fill(BoundedConsumer client, Duration wait) {
    boolean more = true;
    for (Duration timeout = wait; more && hasRoom(); timeout = Duration.ZERO) {
      ConsumerRecords<byte[], byte[]> polled = client.poll(timeout);
      for (var record : polled) {
        records.add(record);
        bytes += BoundedConsumer.sizeOf(record);
      }
      reached.putAll(polled.nextOffsets());
      more = polled.count() == RECORDS_PER_POLL;
    }
  }

  boolean isSmall() {
    return records.size() < 1000 && bytes < 512 << 10;
  }

  private boolean hasRoom() {
    return records.size() < MAX_RECORDS && bytes < BoundedConsumer.POLL_BYTES;
  }
}
