package dev.reprise.worker.internal.listener;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The offsets that a container asked to commit while a job was unacknowledged. They are committed
 * later, unless their partition has been lost meanwhile: its new owner may have gone further.
 */
final class HeldOffsets {
  private final Consumer<?, ?> consumer;
  private final PendingJobs pending;
  private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();

  HeldOffsets(Consumer<?, ?> consumer, PendingJobs pending) {
    this.consumer = consumer;
    this.pending = pending;
  }

  void hold(Map<TopicPartition, OffsetAndMetadata> asked) {
    offsets.putAll(asked);
  }

  boolean isEmpty() {
    return offsets.isEmpty();
  }

  void forget(Collection<TopicPartition> partitions) {
    partitions.forEach(offsets::remove);
  }

  /**
   * Call after a poll, which is where a consumer learns what it has lost. This does not wait for
   * the answer, since an exception would cost the container that poll's records.
   */
  void commit() {
    if (!offsets.isEmpty()) {
      consumer.commitAsync(take(), null);
    }
  }

  /** The container's listener, with these offsets seen to first. */
  ConsumerRebalanceListener before(ConsumerRebalanceListener container) {
    return new ConsumerRebalanceListener() {
      @Override
      public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        container.onPartitionsAssigned(partitions);
      }

      @Override
      public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        try {
          if (!offsets.isEmpty() && pending.awaitAcknowledged(Duration.ZERO)) {
            consumer.commitSync(take());
          }
        } finally {
          container.onPartitionsRevoked(partitions);
          forget(partitions);
        }
      }

      @Override
      public void onPartitionsLost(Collection<TopicPartition> partitions) {
        forget(partitions);
        container.onPartitionsLost(partitions);
      }
    };
  }

  private Map<TopicPartition, OffsetAndMetadata> take() {
    var taken = Map.copyOf(offsets);
    offsets.clear();
    return taken;
  }
}
