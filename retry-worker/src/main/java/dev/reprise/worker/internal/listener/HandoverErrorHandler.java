package dev.reprise.worker.internal.listener;

import dev.reprise.policy.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.ContainerProperties.AckMode;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.listener.SeekUtils;
import org.springframework.kafka.support.TopicPartitionOffset;

/** Decides which records a listener's exception is about, and hands those over. */
final class HandoverErrorHandler implements CommonErrorHandler {
  private final Handover handover;

  HandoverErrorHandler(Handover handover) {
    this.handover = handover;
  }

  @Override
  public boolean handleOne(
      Exception error,
      ConsumerRecord<?, ?> record,
      Consumer<?, ?> consumer,
      MessageListenerContainer container) {
    handover.send(record, ListenerFailures.of(error), consumer);
    ContainerProperties properties = container.getContainerProperties();
    // In every other mode, the container commits a record whose error was handled.
    if (properties.getAckMode() == AckMode.MANUAL_IMMEDIATE && !properties.isAsyncAcks()) {
      var partition = new TopicPartition(record.topic(), record.partition());
      consumer.commitAsync(
          Map.of(partition, new OffsetAndMetadata(record.offset() + 1)), (offsets, failed) -> {});
    }
    return true;
  }

  /** Gives back the records that the listener has yet to see. */
  @Override
  @SuppressWarnings("unchecked") // They are the container's own records.
  public <K, V> ConsumerRecords<K, V> handleBatchAndReturnRemaining(
      Exception error,
      ConsumerRecords<?, ?> batch,
      Consumer<?, ?> consumer,
      MessageListenerContainer container,
      Runnable invokeListener) {
    List<ConsumerRecord<K, V>> records = ReadableRecords.of((ConsumerRecords<K, V>) batch);
    Failure failure = ListenerFailures.of(error);
    int culprit = records.size() == 1 ? 0 : culprit(error, records);
    if (culprit < 0) {
      Failure shared = ListenerFailures.sharedBy(records.size(), failure);
      records.forEach(record -> handover.send(record, shared, consumer));
      return ConsumerRecords.empty();
    }
    handover.send(records.get(culprit), failure, consumer);
    return ReadableRecords.batchOf(records.subList(culprit + 1, records.size()));
  }

  private static int culprit(Exception error, List<? extends ConsumerRecord<?, ?>> records) {
    for (Throwable cause : Failure.causes(error)) {
      if (cause instanceof BatchListenerFailedException failed) {
        ConsumerRecord<?, ?> named = failed.getRecord();
        return IntStream.range(0, records.size())
            .filter(i -> named == null ? i == failed.getIndex() : samePlace(named, records.get(i)))
            .findFirst()
            .orElse(-1);
      }
    }
    return -1;
  }

  private static boolean samePlace(ConsumerRecord<?, ?> one, ConsumerRecord<?, ?> other) {
    return one.offset() == other.offset()
        && one.partition() == other.partition()
        && one.topic().equals(other.topic());
  }

  /** Called only when a commit has failed, with records that the listener may not have seen. */
  @Override
  public void handleRemaining(
      Exception error,
      List<ConsumerRecord<?, ?>> records,
      Consumer<?, ?> consumer,
      MessageListenerContainer container) {
    logger().warn(error, "Could not commit, so records will be read again");
    SeekUtils.doSeeks(records, consumer, error, false, (record, cause) -> false, logger());
  }

  /** Likewise, with a batch, which is read again so that nothing depends on how far it got. */
  @Override
  public void handleBatch(
      Exception error,
      ConsumerRecords<?, ?> batch,
      Consumer<?, ?> consumer,
      MessageListenerContainer container,
      Runnable invokeListener) {
    List<ConsumerRecord<?, ?>> records = new ArrayList<>();
    batch.forEach(records::add);
    handleRemaining(error, records, consumer, container);
    // Returning would acknowledge the batch.
    throw new IllegalStateException("The batch was not committed", error);
  }

  @Override
  public void handleOtherException(
      Exception error, Consumer<?, ?> consumer, MessageListenerContainer container, boolean batch) {
    logger().error(error, "The consumer failed, and will poll again");
  }

  @Override
  public boolean deliveryAttemptHeader() {
    return true;
  }

  @Override
  public int deliveryAttempt(TopicPartitionOffset place) {
    return 1;
  }
}
