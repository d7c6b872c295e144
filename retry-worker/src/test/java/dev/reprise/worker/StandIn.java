package dev.reprise.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.internal.producer.Producers;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.HandlerList;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.OutcomeBatch;
import dev.reprise.wire.internal.Pulse;
import dev.reprise.wire.internal.Tier;
import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.awaitility.core.ConditionFactory;

/** Plays the scheduler on real Kafka: publishes dispatches and pulses, and collects outcomes. */
public final class StandIn implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  public final Topics topics;
  public final Admin admin;
  public final Set<String> paused = ConcurrentHashMap.newKeySet();

  public final Set<String> limited = ConcurrentHashMap.newKeySet();
  public final Set<String> cancelled = ConcurrentHashMap.newKeySet();
  public final Set<HandlerList> handlers = ConcurrentHashMap.newKeySet();

  /** The tickets in each record of the outcomes topic that was a batch. */
  public final List<List<String>> batches = new CopyOnWriteArrayList<>();

  /** Whether dispatches have terms and pulses have {@code readAt}, unlike those of release 0.1. */
  public volatile boolean terms = true;

  /** How long before each pulse its lists were read. */
  public volatile long listAgeMillis;

  private final String kafka;
  private final long skewMillis;
  private final KafkaProducer<byte[], byte[]> producer;
  private final Map<String, List<Outcome>> outcomes = new ConcurrentHashMap<>();
  private final Thread listener = new Thread(this::pulseAndListen);
  private volatile boolean open = true;

  public StandIn() {
    this(TestServers.kafka(), new Topics(TestServers.uniqueName()), Duration.ZERO);
  }

  /** The service's clock is ahead of this machine's by {@code skew}. */
  public StandIn(String kafka, Topics topics, Duration skew) {
    this.topics = topics;
    this.kafka = kafka;
    skewMillis = skew.toMillis();
    admin = Admin.create(Map.of("bootstrap.servers", kafka));
    create(List.of(topics.outcomes(), topics.control()), 1);
    producer = Producers.create(Map.of("bootstrap.servers", kafka, "linger.ms", 1));
    listener.setDaemon(true);
    listener.start();
  }

  public static ConditionFactory eventually() {
    return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10));
  }

  /** What points a worker at this stand-in; a mutable map. */
  public Map<String, Object> properties() {
    return new HashMap<>(
        Map.of("spring.kafka.bootstrap-servers", kafka, "reprise.topic-prefix", topics.prefix()));
  }

  public void createQueue(String queue, int partitions) {
    create(topics.tiers(queue), partitions);
  }

  /**
   * Returns once the broker serves the new topics. The controller answers before the broker has
   * heard, and until then a record for a name that was just deleted goes into the old topic.
   */
  public void create(List<String> names, int partitions) {
    var wanted = names.stream().map(name -> new NewTopic(name, partitions, (short) 1)).toList();
    CreateTopicsResult created = admin.createTopics(wanted);
    var ids =
        TopicCollection.ofTopicIds(
            names.stream().map(created::topicId).map(StandIn::join).toList());
    eventually()
        .ignoreExceptions()
        .until(() -> join(admin.describeTopics(ids).allTopicIds()) != null);
    // A producer that comes before the partitions have leaders can be stuck for seconds.
    Map<TopicPartition, OffsetSpec> all = new HashMap<>();
    for (String name : names) {
      IntStream.range(0, partitions)
          .forEach(p -> all.put(new TopicPartition(name, p), OffsetSpec.latest()));
    }
    eventually().ignoreExceptions().until(() -> join(admin.listOffsets(all).all()) != null);
  }

  public static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  public long now() {
    return System.currentTimeMillis() + skewMillis;
  }

  public TestJob job(String queue, String type) {
    return new TestJob(this, queue, type);
  }

  public void send(ProducerRecord<byte[], byte[]> record) {
    var _ = producer.send(record);
  }

  public void flush() {
    producer.flush();
  }

  /** The outcomes that have come so far. */
  public List<Outcome> outcomesOf(Dispatch job) {
    return List.copyOf(outcomes.getOrDefault(job.ticket(), List.of()));
  }

  /** Waits for the job's first outcome. */
  public Outcome outcomeOf(Dispatch job) {
    if (outcomesOf(job).isEmpty()) {
      eventually().alias("outcome of " + job.id()).until(() -> !outcomesOf(job).isEmpty());
    }
    return outcomesOf(job).getFirst();
  }

  /** Waits for the outcome that ends the dispatch, and gives all up to it. */
  public List<Outcome> seriesOf(Dispatch job) {
    eventually().until(() -> outcomesOf(job).stream().anyMatch(one -> one.retryAt() == null));
    return outcomesOf(job);
  }

  /** Dispatches a job under a new ticket, as a scheduler does with one that was returned. */
  public Dispatch sendAnew(Dispatch job, Outcome returned) {
    return job(job.queue(), job.type()).id(job.id()).suspicion(returned.suspicion()).send();
  }

  /** The group's commit for a partition of the fast tier, or null. */
  public OffsetAndMetadata committed(String queue, int partition) {
    var offsets = admin.listConsumerGroupOffsets(topics.workerGroup(queue));
    return join(offsets.partitionsToOffsetAndMetadata())
        .get(new TopicPartition(topics.tier(queue, Tier.FAST), partition));
  }

  public Collection<MemberDescription> members(String queue) {
    String group = topics.workerGroup(queue);
    return join(admin.describeConsumerGroups(List.of(group)).all()).get(group).members();
  }

  /** A reader of a topic's first partition, from its start. */
  public KafkaConsumer<byte[], byte[]> reader(String topic) {
    var bytes = new ByteArrayDeserializer();
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", kafka, "auto.offset.reset", "earliest", "fetch.max.wait.ms", 50);
    var consumer = new KafkaConsumer<>(settings, bytes, bytes);
    consumer.assign(List.of(new TopicPartition(topic, 0)));
    return consumer;
  }

  private void pulseAndListen() {
    try (var consumer = reader(topics.outcomes())) {
      while (open) {
        long now = now();
        Long readAt = terms ? Long.valueOf(now - listAgeMillis) : null;
        var pulse =
            new Pulse(
                Instant.ofEpochMilli(now),
                readAt,
                Set.copyOf(paused),
                Set.copyOf(limited),
                Set.copyOf(cancelled));
        send(new ProducerRecord<>(topics.control(), pulse.toJson()));
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          String key = new String(record.key(), UTF_8);
          switch (key) {
            case HandlerList.KEY -> handlers.add(HandlerList.read(record.value()));
            case OutcomeBatch.KEY -> {
              List<Outcome> batch = OutcomeBatch.read(record.value());
              batches.add(batch.stream().map(Outcome::ticket).toList());
              batch.forEach(this::collect);
            }
            default -> collect(Outcome.read(key, record.value()));
          }
        }
      }
    }
  }

  private void collect(Outcome outcome) {
    outcomes.computeIfAbsent(outcome.ticket(), _ -> new CopyOnWriteArrayList<>()).add(outcome);
  }

  @Override
  public void close() {
    open = false;
    eventually().until(() -> !listener.isAlive());
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
