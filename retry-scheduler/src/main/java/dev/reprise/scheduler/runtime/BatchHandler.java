package dev.reprise.scheduler.runtime;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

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
}
