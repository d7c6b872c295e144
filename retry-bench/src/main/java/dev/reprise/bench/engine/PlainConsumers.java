package dev.reprise.bench.engine;

import dev.reprise.bench.Setup;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Poll loops with no framework. Each hands a poll's records to a function, goes on polling, and
 * commits their offsets once the function's future has completed.
 */
record PlainConsumers(
    Setup setup, Function<ConsumerRecords<byte[], byte[]>, CompletableFuture<?>> process) {

  private record Uncommitted(
      CompletableFuture<?> done, Map<TopicPartition, OffsetAndMetadata> offsets) {}

  /** Deals the topics' partitions to a thread each. They run until the JVM ends. */
  void read(SourceTopics topics) {
    List<TopicPartition> all = new ArrayList<>();
    for (String topic : topics.names()) {
      IntStream.range(0, topics.partitions()).forEach(p -> all.add(new TopicPartition(topic, p)));
    }
    for (int consumer = 0; consumer < SourceTopics.CONSUMERS; consumer++) {
      List<TopicPartition> share =
          IntStream.iterate(consumer, i -> i < all.size(), i -> i + SourceTopics.CONSUMERS)
              .mapToObj(all::get)
              .toList();
      Thread.ofPlatform().daemon().start(() -> poll(share));
    }
  }

  private void poll(List<TopicPartition> partitions) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            setup.kafka(),
            "group.id",
            setup.topicPrefix(),
            "auto.offset.reset",
            "earliest",
            "enable.auto.commit",
            false,
            "max.poll.records",
            2000);
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
      consumer.assign(partitions);
      Queue<Uncommitted> polls = new ArrayDeque<>();
      while (true) {
        var records = consumer.poll(Duration.ofMillis(polls.isEmpty() ? 5000 : 100));
        if (!records.isEmpty()) {
          polls.add(new Uncommitted(process.apply(records), records.nextOffsets()));
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        while (!polls.isEmpty() && polls.element().done().isDone()) {
          // Throws if the records were not handed on, so that they are never committed.
          polls.element().done().join();
          offsets.putAll(polls.remove().offsets());
        }
        if (!offsets.isEmpty()) {
          consumer.commitAsync(offsets, null);
        }
      }
    }
  }
}
