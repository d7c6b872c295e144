package dev.reprise.worker.internal.link;

import dev.reprise.wire.internal.HandlerList;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Terms;
import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends outcomes in rounds on its own thread, so that no handler's thread ever waits for Kafka. An
 * outcome is sent again until it is acknowledged.
 */
public final class OutcomeSender implements AutoCloseable {
  private static final long MAX_UNSENT_BYTES = 16 << 20;

  /** The longest sleep, after which held failures and the handler lists are seen to. */
  private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** A request costs as much as a hundred outcomes, so rounds are this far apart. */
  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** The same while an ordered key waits. After a round that was small, it does not wait at all. */
  private static final long ORDERED_GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private static final int SMALL_ROUND = 16;
  private static final long ANNOUNCE_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long ANNOUNCE_AGAIN_NANOS = TimeUnit.SECONDS.toNanos(5);

  // Each round ends with a flush, so a long linger only keeps the round in one request. Single
  // outcomes go anywhere, and one large batch costs far less than a small one for each. A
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

  private final Clients clients;
  private final String topic;
  private final String clientId;
  private final Loop loop;
  private final PulseTracker pulses;
  private final List<HandlerList> handlers;
  private final Queue<PendingOutcome> posted = new ConcurrentLinkedQueue<>();
  private final AtomicLong unsentBytes = new AtomicLong();
  private final HeldFailures held = new HeldFailures();
  private final List<PendingOutcome> ready = new ArrayList<>();

  /** Whether something has been posted that should leave with the next round. */
  private volatile boolean wanted;

  /** Whether an ordered key waits for something that has been posted. */
  private volatile boolean awaited;

  private volatile long announceAt = System.nanoTime();
  private long sentAt = System.nanoTime();
  private int lastRound;

  /** Starts to send, and to tell schedulers of these handlers. */
  public OutcomeSender(
      Clients clients,
      Topics topics,
      String worker,
      PulseTracker pulses,
      List<HandlerList> handlers) {
    this.pulses = pulses;
    this.handlers = handlers;
    this.clients = clients;
    topic = topics.outcomes();
    clientId = worker + "-outcomes";
    loop = new Loop("reprise-outcomes", "Sending outcomes", this::sendRounds);
    loop.start();
  }

  /** Never blocks. The callback runs once Kafka has the outcome. */
  public void send(Outcome outcome, @Nullable Terms terms, Runnable acknowledged) {
    var pending = new PendingOutcome(outcome, terms, acknowledged, Integer.MAX_VALUE);
    unsentBytes.addAndGet(pending.bytes());
    posted.add(pending);
    if (!awaited && pending.isAwaited()) {
      awaited = true;
      loop.unpark();
    } else if (!wanted && !pending.mayWait()) {
      wanted = true;
      loop.unpark();
    }
  }

  /** Whether so much is unsent that no more attempts should start. */
  public boolean isFull() {
    return unsentBytes.get() - held.bytes() > MAX_UNSENT_BYTES;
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
        if (ready.isEmpty()) {
          awaitRound();
        }
        collect();
        announce(producer);
        if (!ready.isEmpty()) {
          sendRound(producer);
          loop.outage().succeeded();
        }
      }
    } catch (InterruptedException e) {
      loop.stop();
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  private void awaitRound() {
    long idleUntil = System.nanoTime() + IDLE_NANOS;
    for (long left; loop.isRunning() && (left = nextRound(idleUntil) - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
    }
  }

  private long nextRound(long idleUntil) {
    if (awaited) {
      return lastRound < SMALL_ROUND ? sentAt : sentAt + ORDERED_GATHER_NANOS;
    }
    return wanted ? sentAt + GATHER_NANOS : idleUntil;
  }

  private void collect() {
    wanted = false;
    awaited = false;
    long nanos = System.nanoTime();
    for (PendingOutcome pending; (pending = posted.poll()) != null; ) {
      held.add(pending, nanos, ready);
    }
    held.releaseOld(nanos, ready);
  }

  /** Schedulers whose pulses have no {@code readAt} would take the lists for stray outcomes. */
  private void announce(Producer<byte[], byte[]> producer) {
    if (System.nanoTime() - announceAt < 0 || pulses.latest().readAt() == null) {
      return;
    }
    // With no broker to be found this throws, where each send would wait as long.
    producer.partitionsFor(topic);
    announceAt = System.nanoTime() + ANNOUNCE_NANOS;
    for (HandlerList list : handlers) {
      var _ =
          producer.send(
              list.toRecord(topic),
              (_, error) -> {
                if (error != null) {
                  announceAt = System.nanoTime() + ANNOUNCE_AGAIN_NANOS;
                }
              });
    }
  }

  /** Leaves ready what must be sent again, and then throws. */
  private void sendRound(Producer<byte[], byte[]> producer) throws InterruptedException {
    lastRound = ready.size();
    List<PendingOutcome> later = new ArrayList<>();
    int[] partitions = writablePartitions(producer);
    List<OutcomeRecord> records =
        OutcomeRecord.pack(ready, replyTo -> partitions[replyTo % partitions.length], later);
    List<Future<RecordMetadata>> sent = new ArrayList<>(records.size());
    for (OutcomeRecord record : records) {
      Future<RecordMetadata> future = producer.send(record.toRecord(topic));
      sent.add(future);
      // With no broker to be found, every further send would wait as long and fail too.
      if (future.isDone() && errorOf(future) instanceof TimeoutException) {
        break;
      }
    }
    producer.flush();
    Throwable problem = null;
    List<PendingOutcome> again = new ArrayList<>();
    for (int i = 0; i < records.size(); i++) {
      OutcomeRecord record = records.get(i);
      Throwable error = errorOf(sent.get(Math.min(i, sent.size() - 1)));
      if (error == null) {
        record.outcomes.forEach(pending -> pending.acknowledged().run());
        unsentBytes.addAndGet(-record.bytes());
        continue;
      }
      boolean tooLarge = error instanceof RecordTooLargeException;
      List<PendingOutcome> next = tooLarge ? record.smaller(topic) : record.outcomes;
      int saved = record.bytes() - next.stream().mapToInt(PendingOutcome::bytes).sum();
      unsentBytes.addAndGet(-saved);
      again.addAll(next);
      problem = tooLarge && (next.size() > 1 || saved > 0) ? problem : error;
    }
    ready.clear();
    ready.addAll(again);
    ready.addAll(later);
    sentAt = System.nanoTime();
    if (problem != null) {
      throw new KafkaException(problem);
    }
  }

  /** For each partition: itself, or another if it has no leader. Any scheduler takes an outcome. */
  private int[] writablePartitions(Producer<byte[], byte[]> producer) {
    List<PartitionInfo> all = producer.partitionsFor(topic);
    PartitionInfo spare = all.stream().filter(one -> one.leader() != null).findFirst().orElse(null);
    int[] writable = new int[all.size()];
    for (PartitionInfo one : all) {
      writable[one.partition()] = (one.leader() == null && spare != null ? spare : one).partition();
    }
    return writable;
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
