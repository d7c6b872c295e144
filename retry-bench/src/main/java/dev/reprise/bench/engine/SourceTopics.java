package dev.reprise.bench.engine;

import dev.reprise.bench.Setup;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The topics from which a consumer reads work that has not yet failed: one for each queue. */
public record SourceTopics(List<String> names, int partitions) {
  /** How many consumers read them, for every contender. */
  public static final int CONSUMERS = 6;

  public static SourceTopics of(Setup setup, Shape shape) {
    return new SourceTopics(
        IntStream.range(0, shape.queues())
            .mapToObj(queue -> "source." + setup.topicPrefix() + "." + Shape.queueName(queue))
            .toList(),
        shape.queues() < CONSUMERS ? CONSUMERS : 1);
  }

  /** Producer settings as in Reprise's client. */
  public static Map<String, Object> producerSettings(Setup setup) {
    return Map.of(
        "bootstrap.servers",
        setup.kafka(),
        "acks",
        "all",
        "linger.ms",
        2,
        "batch.size",
        128 * 1024,
        "compression.type",
        "lz4");
  }

  SourceTopics withSuffix(String suffix) {
    return new SourceTopics(names.stream().map(name -> name + suffix).toList(), partitions);
  }

  SourceTopics create(Setup setup) {
    setup.createTopics(names, partitions);
    return this;
  }

  /** A record for the job's queue. */
  public ProducerRecord<byte[], byte[]> record(byte[] value) {
    return record(Values.jobOf(value) % names.size(), value);
  }

  ProducerRecord<byte[], byte[]> record(int queue, byte[] value) {
    // Spread evenly. Under the sticky partitioner, some consumers would finish long before others.
    return new ProducerRecord<>(names.get(queue), Values.jobOf(value) % partitions, null, value);
  }
}
