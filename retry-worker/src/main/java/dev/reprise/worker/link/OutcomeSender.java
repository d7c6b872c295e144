package dev.reprise.worker.link;

import dev.reprise.policy.Failure;
import dev.reprise.wire.Outcome;
import dev.reprise.wire.Topics;
import dev.reprise.worker.invoke.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends outcomes in rounds on its own thread, so that no handler's thread ever waits for Kafka. An
 * outcome is sent again until it is acknowledged.
 */
public final class OutcomeSender implements AutoCloseable {
  private static final long MAX_UNSENT_BYTES = 16 << 20;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  // Each round ends with a flush, so a long linger only keeps the round in one request. Outcomes
  // may go to any partition, and one large batch costs far less than a small one for each. A
  // partition that is being created may refuse one request and take the next, which would then
  // block the first until it expires, so only one is in flight.
  private static final Map<String, Object> SETTINGS =
      Map.of(
          ProducerConfig.LINGER_MS_CONFIG,
          50,
          ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG,
          true,
          ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
          1);

  private record Letter(Outcome outcome, Runnable acknowledged) {
    int bytes() {
      Failure failure = outcome.failure();
      String trace = failure == null ? null : failure.stackTrace();
      return 256
          + (trace == null ? 0 : trace.length())
          + (outcome.result() == null ? 0 : outcome.result().length);
    }
  }

  private final Clients clients;
  private final String topic;
  private final String clientId;
  private final Loop loop;
  private final BlockingQueue<Letter> posted = new LinkedBlockingQueue<>();
  private final AtomicLong unsentBytes = new AtomicLong();
  private final List<Letter> round = new ArrayList<>();

  public OutcomeSender(Clients clients, Topics topics, String worker) {
    this.clients = clients;
    topic = topics.outcomes();
    clientId = worker + "-outcomes";
    loop = new Loop("reprise-outcomes", "Sending outcomes", this::sendRounds);
    loop.start();
  }

  /** Never blocks. The callback runs once Kafka has the outcome. */
  public void send(Outcome outcome, Runnable acknowledged) {
    var letter = new Letter(outcome, acknowledged);
    unsentBytes.addAndGet(letter.bytes());
    posted.add(letter);
  }

  /** Whether so much is unsent that no more attempts should start. */
  public boolean isFull() {
    return unsentBytes.get() > MAX_UNSENT_BYTES;
  }

  public boolean isIdle() {
    return unsentBytes.get() == 0;
  }

  public Optional<String> problem() {
    return loop.outage().problem();
  }

  private Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>(SETTINGS);
    String name = ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG;
    int request =
        (int) ConfigDef.parseType(name, clients.producerSettings().get(name), ConfigDef.Type.INT);
    // A round for a partition that no longer exists holds up all later ones until it expires.
    settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, request + 2000);
    return settings;
  }

  private void sendRounds() {
    Producer<byte[], byte[]> producer = clients.producer(clientId, settings());
    try {
      while (loop.isRunning()) {
        if (round.isEmpty()) {
          round.add(posted.take());
        }
        posted.drainTo(round);
        sendRound(producer);
        loop.outage().succeeded();
        // A request costs as much as a hundred outcomes, so let them gather.
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    } catch (InterruptedException e) {
      loop.stop();
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  /** Leaves in the round what must be sent again, and then throws. */
  private void sendRound(Producer<byte[], byte[]> producer) throws InterruptedException {
    List<Future<RecordMetadata>> sent = new ArrayList<>(round.size());
    for (Letter letter : round) {
      Future<RecordMetadata> future = producer.send(letter.outcome().toRecord(topic, null));
      sent.add(future);
      // With no broker to be found, every further send would wait as long and fail too.
      if (future.isDone() && errorOf(future) != null) {
        break;
      }
    }
    producer.flush();
    Throwable problem = null;
    List<Letter> again = new ArrayList<>(round.subList(sent.size(), round.size()));
    for (int i = 0; i < sent.size(); i++) {
      Letter letter = round.get(i);
      Throwable error = errorOf(sent.get(i));
      if (error == null) {
        letter.acknowledged().run();
        unsentBytes.addAndGet(-letter.bytes());
        continue;
      }
      Letter next = error instanceof RecordTooLargeException ? shortened(letter) : letter;
      unsentBytes.addAndGet(next.bytes() - letter.bytes());
      again.add(next);
      problem = next.bytes() < letter.bytes() ? problem : error;
    }
    round.clear();
    round.addAll(again);
    if (problem != null) {
      throw new KafkaException(problem);
    }
  }

  /** For an outcomes topic whose limit on records is far below Kafka's default. */
  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  private Letter shortened(Letter letter) {
    Outcome whole = letter.outcome();
    Failure was = whole.failure();
    Failure failure =
        was == null
            ? Result.resultTooLarge("a record of " + topic + " may be")
            : new Failure(
                was.name(),
                was.names(),
                was.message(),
                null,
                was.verdict(),
                was.delay(),
                was.minDelay());
    if (was == null && whole.result() == null) {
      return letter;
    }
    return new Letter(
        new Outcome(
            whole.ticket(),
            Outcome.Kind.FAILED,
            whole.worker(),
            whole.startedAt(),
            whole.endedAt(),
            failure,
            null),
        letter.acknowledged());
  }

  private static @Nullable Throwable errorOf(Future<?> future) throws InterruptedException {
    try {
      future.get();
      return null;
    } catch (ExecutionException e) {
      return e.getCause();
    }
  }

  /** Drops what is unsent. Its offsets are not committed, so those jobs run again. */
  @Override
  public void close() {
    loop.stop();
    loop.interrupt();
    loop.await(Duration.ofSeconds(1));
  }
}
