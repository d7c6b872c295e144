package dev.reprise.chaos;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The producer. It sends jobs in the order of their numbers, and notes what Kafka acknowledged. */
final class Load implements AutoCloseable {
  /** When a job was sent, and when it was acknowledged: {@link Run#NEVER} if it was not. */
  record Receipt(long sentAt, long acknowledgedAt) {}

  private static final int TICKS_PER_SECOND = 2;

  private final long seed;
  private final Producer<byte[], byte[]> producer;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Map<Integer, Receipt> receipts = new ConcurrentHashMap<>();
  private volatile int sent;
  private volatile int limit;
  private volatile int perTick;

  Load(long seed, String bootstrapServers) {
    this.seed = seed;
    producer =
        new KafkaProducer<>(
            Map.of(
                ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
                bootstrapServers,
                ProducerConfig.ACKS_CONFIG,
                "all",
                ProducerConfig.LINGER_MS_CONFIG,
                20,
                ProducerConfig.BATCH_SIZE_CONFIG,
                128 << 10,
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                256 << 20,
                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                5000,
                ProducerConfig.METADATA_MAX_AGE_CONFIG,
                5000),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    var _ =
        timer.scheduleAtFixedRate(this::tick, 0, 1000 / TICKS_PER_SECOND, TimeUnit.MILLISECONDS);
  }

  /** Sends at this rate, in the background, until so many jobs have been sent in all. */
  void flow(double perSecond, int upTo) {
    perTick = (int) Math.ceil(perSecond / TICKS_PER_SECOND);
    limit = upTo;
  }

  /** Sends at once what is missing of so many jobs in all, stops, and waits for Kafka's answers. */
  synchronized void finish(int upTo) {
    limit = 0;
    while (sent < upTo) {
      sendNext();
    }
    producer.flush();
  }

  /** Sends jobs from outside the sequence, and waits for Kafka's answers. */
  void sendNow(int first, int count) {
    IntStream.range(first, first + count).forEach(this::send);
    producer.flush();
  }

  int sent() {
    return sent;
  }

  Map<Integer, Receipt> receipts() {
    return receipts;
  }

  long acknowledged() {
    return receipts.values().stream().filter(r -> r.acknowledgedAt() != Run.NEVER).count();
  }

  private synchronized void tick() {
    for (int i = 0; i < perTick && sent < limit; i++) {
      sendNext();
    }
  }

  private synchronized void sendNext() {
    int number = sent;
    sent = number + 1;
    send(number);
  }

  private void send(int number) {
    long now = System.nanoTime();
    receipts.put(number, new Receipt(now, Run.NEVER));
    Script script = Script.of(seed, number);
    var unused =
        producer.send(
            script.toRecord(),
            (place, error) -> {
              if (error == null) {
                receipts.put(number, new Receipt(now, System.nanoTime()));
              }
            });
    if (number % 97 == 1) {
      // As a producer does that is unsure of its first try. It must still be one job.
      unused = producer.send(script.toRecord());
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    producer.close(Duration.ZERO);
  }
}
