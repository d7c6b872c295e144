package dev.reprise.scheduler.runtime;

import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** What a scheduler does with the records of a topic. A record may come twice. */
public interface BatchHandler {
  /** Stores what the records call for, or throws. They then come again, perhaps in parts. */
  void handle(List<ConsumerRecord<byte[], byte[]>> records);

  /**
   * Leaves a dead job for a record that {@link #handle} keeps failing on, or throws.
   *
   * @param cause one line that names the failure
   */
  void keepDead(ConsumerRecord<byte[], byte[]> record, String cause);

  /** Whether the next records are wanted at once, however few they are. */
  default boolean isInAHurry() {
    return false;
  }

  /** Learns which partitions this scheduler now reads. */
  default void assigned(Collection<TopicPartition> partitions) {}
}
