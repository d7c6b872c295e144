package dev.reprise.worker.internal.link;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.internal.consumer.Recovery;
import dev.reprise.internal.producer.Producers;
import dev.reprise.wire.internal.Outage;
import dev.reprise.wire.internal.Pulse;
import dev.reprise.wire.internal.Topics;
import dev.reprise.wire.internal.WireFormatException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the pulses, and so knows whether Kafka answers. */
public final class PulseReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PulseReader.class);
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final long WARN_AFTER_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final Clients clients;
  private final Topics topics;
  private final String topic;
  private final String clientId;
  private final Loop loop;
  private final PulseTracker tracker;

  private final Outage silence = new Outage("Hearing from a scheduler");

  private volatile @Nullable KafkaConsumer<byte[], byte[]> reading;
  private volatile @Nullable Exception missing;
  private long heardAt = System.nanoTime();

  /** Starts to listen. */
  public PulseReader(Clients clients, Topics topics, String worker, PulseTracker tracker) {
    this.tracker = tracker;
    this.clients = clients;
    this.topics = topics;
    topic = topics.control();
    clientId = worker + "-control";
    loop = new Loop("reprise-pulse", "Reaching Kafka", this::listen);
    loop.start();
  }

  /** Why Kafka cannot be reached, or has no schedulers' topics under this prefix. */
  public Optional<String> problem() {
    return loop.outage()
        .problem()
        .or(() -> Optional.ofNullable(missing).map(Exception::getMessage));
  }

  private void listen() {
    KafkaConsumer<byte[], byte[]> consumer = clients.listener(clientId);
    try {
      reading = consumer;
      // With no scheduler there is no pulse to read, and going on without a failure must do.
      var recovery = new Recovery(loop.outage(), () -> true);
      while (loop.isRunning()) {
        if (consumer.assignment().isEmpty()) {
          assign(consumer);
        } else {
          hear(consumer.poll(POLL));
        }
        checkSilence(consumer);
        recovery.polled();
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** Only new pulses are read: an old one would set the clock back, and let deadlines slip. */
  private void assign(KafkaConsumer<byte[], byte[]> consumer) {
    List<PartitionInfo> partitions = consumer.partitionsFor(topic, PATIENCE);
    missing = partitions.isEmpty() ? Producers.missingTopic(topics, topic) : null;
    if (partitions.isEmpty()) {
      loop.rest(500);
    } else {
      consumer.assign(
          partitions.stream().map(p -> new TopicPartition(topic, p.partition())).toList());
    }
  }

  private void hear(ConsumerRecords<byte[], byte[]> records) {
    List<Pulse> pulses = new ArrayList<>(records.count());
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        pulses.add(Pulse.fromJson(record.value()));
      } catch (WireFormatException e) {
        LOG.debug("Skipped an unreadable record on {}: {}", topic, e.getMessage());
      }
    }
    if (!pulses.isEmpty()) {
      tracker.hear(pulses);
      heardAt = System.nanoTime();
      silence.succeeded();
      loop.outage().succeeded();
    }
  }

  private void checkSilence(KafkaConsumer<byte[], byte[]> consumer) {
    long silent = System.nanoTime() - heardAt;
    if (silent > PATIENCE.toNanos()) {
      // A poll finds nothing, and says nothing, when the brokers are gone. This call throws.
      consumer.endOffsets(consumer.assignment(), PATIENCE);
    }
    if (silent > WARN_AFTER_NANOS) {
      silence.failed(
          requireNonNullElse(missing, new IllegalStateException("nothing arrives on " + topic)));
    }
  }

  @Override
  public void close() {
    loop.stop();
    KafkaConsumer<byte[], byte[]> consumer = reading;
    if (consumer != null) {
      consumer.wakeup();
    }
    loop.await(PATIENCE);
  }
}
