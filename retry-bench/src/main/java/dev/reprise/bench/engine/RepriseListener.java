package dev.reprise.bench.engine;

import dev.reprise.bench.Setup;
import dev.reprise.worker.listener.DurableRetry;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.springframework.kafka.annotation.KafkaListener;

/** A listener with durable retries, on the first queue's source topic. */
record RepriseListener(Handler handler) {
  /** Creates the topic, and gives the properties that the listener needs. */
  static Map<String, Object> prepare(Setup setup, Shape shape) {
    return Map.of(
        "bench.source", SourceTopics.of(setup, shape).create(setup).names().getFirst(),
        "reprise.listener.backoff", shape.backoff().toString(),
        "reprise.listener.max-attempts", shape.attempts(),
        "spring.kafka.listener.concurrency", SourceTopics.CONSUMERS,
        "spring.kafka.consumer.auto-offset-reset", "earliest",
        "spring.kafka.consumer.key-deserializer", ByteArrayDeserializer.class.getName(),
        "spring.kafka.consumer.value-deserializer", ByteArrayDeserializer.class.getName());
  }

  @DurableRetry(queue = "default")
  @KafkaListener(topics = "${bench.source}", groupId = "${bench.source}")
  void listen(ConsumerRecord<byte[], byte[]> record) {
    handler.run(record.value());
  }
}
