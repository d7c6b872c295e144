package dev.reprise.scheduler.runtime;

import static java.util.Objects.requireNonNull;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.internal.consumer.Recovery;
import dev.reprise.wire.internal.Outage;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One consumer's loop: it polls a batch, has it stored, and commits it. */
final class BatchConsumer implements ConsumerRebalanceListener {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final long COMMIT_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

  /**
   * A transaction costs as much as some hundred records, so small batches are spaced out: by three
   * times what the last one took, within these bounds.
   */
  private static final long LEAST_GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final long MOST_GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(80);

  private final String name;
  private final KafkaClients kafka;
  private final OffsetRestorer restorer;
  private final BiConsumer<BoundedConsumer, BatchConsumer> subscription;
  private final Outage reading;
  private final Outage storing;
  private final BatchHandler handler;
  private final BatchWriter writer;
  private final Map<TopicPartition, OffsetAndMetadata> handled = new HashMap<>();
  private volatile boolean stopped;
  private @Nullable BoundedConsumer consumer;
  private boolean joined;
  private long gatherUntil = System.nanoTime();
  private long committedAt = System.nanoTime();

  BatchConsumer(
      String name,
      KafkaClients kafka,
      OffsetRestorer restorer,
      BiConsumer<BoundedConsumer, BatchConsumer> subscription,
      BatchHandler handler) {
    this.name = name;
    this.kafka = kafka;
    this.subscription = subscription;
    this.restorer = restorer;
    this.handler = handler;
    reading = new Outage("Reading " + name);
    storing = new Outage("Storing " + name);
    writer = new BatchWriter(handler, storing, () -> stopped);
  }

  String name() {
    return name;
  }

  /** What keeps this consumer from taking in records, while something does. */
  Optional<String> problem() {
    return reading.problem().or(storing::problem);
  }

  /** Runs until it is stopped, or until memory runs out, after which nothing can be trusted. */
  void run(BooleanSupplier ready) {
    Thread.currentThread().setName("Taking in " + name);
    while (!stopped && !ready.getAsBoolean()) {
      rest(Duration.ofMillis(50));
    }
    while (!stopped) {
      try {
        consume();
      } catch (RuntimeException | Error e) {
        reading.failed(e);
        if (e instanceof OutOfMemoryError fatal) {
          throw fatal;
        }
        rest(Duration.ofSeconds(1));
      }
    }
  }

  void stop() {
    stopped = true;
  }

  private void consume() {
    Map<String, Object> settings = kafka.consumerSettings();
    settings.put(ConsumerConfig.GROUP_ID_CONFIG, kafka.topics().schedulerGroup(name));
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, PollBatch.RECORDS_PER_POLL);
    var client = new BoundedConsumer(settings);
    consumer = client;
    joined = false;
    var recovery = new Recovery(reading, client::hasRead);
    try {
      subscription.accept(client, this);
      while (!stopped) {
        step(client);
        if (joined) {
          recovery.polled();
        }
      }
    } finally {
      // Closing revokes the partitions, which commits them.
      client.close(CloseOptions.timeout(Duration.ofSeconds(2)));
      handled.clear();
      restorer.reset();
    }
  }

  private void step(BoundedConsumer client) {
    restorer.checkSameTopics();
    var batch = new PollBatch();
    batch.fill(client, POLL);
    List<ConsumerRecord<byte[], byte[]>> records = batch.records;
    long early = gatherUntil - System.nanoTime();
    if (!records.isEmpty() && batch.isSmall() && early > 0 && !handler.isInAHurry()) {
      rest(Duration.ofNanos(early));
      batch.fill(client, Duration.ofMillis(1));
    }
    long gatheredAt = System.nanoTime();
    // If it was stopped while it waited to restore its offsets, it may have polled from too far on.
    if (!stopped && (records.isEmpty() || writer.write(records))) {
      batch.reached.keySet().retainAll(client.assignment());
      batch.reached.forEach((partition, next) -> markHandled(partition, next.offset()));
    }
    gatherUntil =
        gatheredAt
            + Math.clamp(
                3 * (System.nanoTime() - gatheredAt), LEAST_GATHER_NANOS, MOST_GATHER_NANOS);
    if (!handled.isEmpty() && System.nanoTime() - committedAt > COMMIT_NANOS) {
      commit(client);
    }
  }

  private void markHandled(TopicPartition partition, long next) {
    handled.put(partition, restorer.signed(partition, next));
  }

  private void commit(BoundedConsumer client) {
    committedAt = System.nanoTime();
    Map<TopicPartition, OffsetAndMetadata> offsets = Map.copyOf(handled);
    if (writer.insist(() -> restorer.save(offsets))) {
      restorer.checkUnbroken();
      client.commitAsync(
          offsets,
          (_, error) -> {
            if (error == null) {
              offsets.forEach(handled::remove);
            }
          });
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    try {
      restorer.save(handled);
      restorer.checkUnbroken();
      requireNonNull(consumer).commitSync(handled, Duration.ofSeconds(1));
    } catch (RuntimeException _) {
      // The next owner reads these records again, to no effect.
    }
    onPartitionsLost(partitions);
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    partitions.forEach(handled::remove);
  }

  /** Offsets that Kafka had lost are committed again, since lag and rescues are judged by them. */
  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    restorer.identifyTopics(partitions);
    writer.insist(() ->
        restorer
            .restore(requireNonNull(consumer), Set.copyOf(partitions))
            .forEach(this::markHandled));
    handler.assigned(requireNonNull(consumer).assignment());
    joined = true;
  }

  private static void rest(Duration time) {
    LockSupport.parkNanos(time.toNanos());
  }
}
