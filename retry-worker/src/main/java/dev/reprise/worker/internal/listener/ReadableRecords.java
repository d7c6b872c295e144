package dev.reprise.worker.internal.listener;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.BatchInterceptor;

/** Takes the records that could not be deserialized out of a batch, and hands them over. */
final class ReadableRecords implements BatchInterceptor<Object, Object> {
  private final Handover handover;

  ReadableRecords(Handover handover) {
    this.handover = handover;
  }

  @Override
  public @Nullable ConsumerRecords<Object, Object> intercept(
      ConsumerRecords<Object, Object> batch, Consumer<Object, Object> consumer) {
    boolean whole = true;
    for (ConsumerRecord<Object, Object> record : batch) {
      Exception problem = Decoder.problem(record);
      if (problem != null) {
        handover.send(record, ListenerFailures.of(problem), consumer);
        whole = false;
      }
    }
    if (whole) {
      return batch;
    }
    List<ConsumerRecord<Object, Object>> readable = of(batch);
    return readable.isEmpty() ? null : batchOf(readable);
  }

  static <K, V> List<ConsumerRecord<K, V>> of(ConsumerRecords<K, V> batch) {
    return StreamSupport.stream(batch.spliterator(), false)
        .filter(record -> Decoder.problem(record) == null)
        .toList();
  }

  /** Keeps the records' order. */
  static <K, V> ConsumerRecords<K, V> batchOf(List<ConsumerRecord<K, V>> records) {
    Map<TopicPartition, List<ConsumerRecord<K, V>>> byPartition = new LinkedHashMap<>();
    for (ConsumerRecord<K, V> record : records) {
      var partition = new TopicPartition(record.topic(), record.partition());
      byPartition.computeIfAbsent(partition, _ -> new ArrayList<>()).add(record);
    }
    return new ConsumerRecords<>(byPartition, Map.of());
  }
}
