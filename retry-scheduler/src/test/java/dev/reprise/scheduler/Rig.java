package dev.reprise.scheduler;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.internal.producer.Producers;
import dev.reprise.scheduler.dispatch.QueueWindow;
import dev.reprise.scheduler.dispatch.QueueWindows;
import dev.reprise.scheduler.runtime.Offsets;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.store.Database;
import dev.reprise.store.queue.Lanes;
import dev.reprise.store.replay.Edit;
import dev.reprise.store.replay.Replays;
import dev.reprise.wire.internal.Topics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Schedulers on a database and topics of their own, with the means to feed and to inspect them. */
final class Rig implements AutoCloseable {
  private static final class Shared {
    static final Rig RIG = new Rig(Map.of());
  }

  /** Applications that start side by side each add their own appender to the one log. */
  private static final Object STARTING = new Object();

  final Topics topics;
  final Producer<byte[], byte[]> producer;
  final Admin admin;

  private final Map<String, Object> properties = TestServers.kafkaProperties();
  private final List<ConfigurableApplicationContext> schedulers = new ArrayList<>();

  Rig(Map<String, Object> settings) {
    properties.putAll(TestServers.newDatabase().springProperties());
    properties.put("reprise.scheduler.partitions", 2);
    properties.putAll(settings);
    topics = new Topics((String) properties.get("reprise.topic-prefix"));
    Map<String, Object> sending = client("producer");
    sending.put("max.request.size", 30 << 20);
    sending.put("compression.type", "lz4");
    // As Reprise's client has it, or a partition that is being created can stall a batch.
    sending.put("max.in.flight.requests.per.connection", 1);
    producer = Producers.create(sending);
    admin = Admin.create(client("admin"));
    addScheduler();
    eventually().until(() -> bean(TopicCatalog.class).isReachable());
  }

  /** The test's own clients have the interceptors that the schedulers were given. */
  private Map<String, Object> client(String kind) {
    Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", TestServers.kafka()));
    Object interceptors =
        properties.get("spring.kafka." + kind + ".properties.interceptor.classes");
    if (interceptors != null) {
      settings.put("interceptor.classes", interceptors);
    }
    return settings;
  }

  /** Topics of one partition, which the broker serves when this returns. */
  static void createTopics(String... names) {
    var topics = Stream.of(names).map(name -> new NewTopic(name, 1, (short) 1)).toList();
    try (var admin = Admin.create(Map.of("bootstrap.servers", TestServers.kafka()))) {
      CreateTopicsResult created = admin.createTopics(topics);
      var ids = Stream.of(names).map(name -> resultOf(created.topicId(name))).toList();
      eventually()
          .ignoreExceptions()
          .untilAsserted(
              () -> resultOf(admin.describeTopics(TopicCollection.ofTopicIds(ids)).allTopicIds()));
    }
  }

  /** Two schedulers that most tests share, each test in a queue of its own. */
  static synchronized Rig shared() {
    if (Shared.RIG.schedulers.size() == 1) {
      Shared.RIG.addScheduler();
    }
    return Shared.RIG;
  }

  static org.awaitility.core.ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(90)).pollInterval(Duration.ofMillis(50));
  }

  void addScheduler() {
    synchronized (STARTING) {
      schedulers.add(
          new SpringApplicationBuilder(SchedulerApplication.class)
              .web(WebApplicationType.NONE)
              .registerShutdownHook(false)
              .properties(properties)
              .run());
    }
  }

  void stopOldestScheduler() {
    schedulers.removeFirst().close();
  }

  <T> T bean(Class<T> type) {
    return schedulers.getLast().getBean(type);
  }

  JdbcClient.StatementSpec sql(String statement, Object... parameters) {
    return bean(JdbcClient.class).sql(statement).params(parameters);
  }

  /** A new queue, with the given assignments made to its row. */
  TestQueue queue(String... controls) {
    var queue = new TestQueue(this, TestServers.uniqueName());
    bean(Lanes.class).openQueue(queue.name());
    for (String control : controls) {
      queue.set(control);
    }
    return queue;
  }

  /** Waits until every scheduler's view of the queue is as wanted. */
  void awaitWindows(String queue, Predicate<QueueWindow> wanted) {
    eventually()
        .until(() ->
            schedulers.stream()
                .map(scheduler -> scheduler.getBean(QueueWindows.class).of(queue))
                .allMatch(window -> window != null && wanted.test(window)));
  }

  KafkaConsumer<byte[], byte[]> consumer(String group) {
    Map<String, Object> settings = client("consumer");
    settings.put("group.id", group);
    settings.put("enable.auto.commit", false);
    settings.put("allow.auto.create.topics", false);
    settings.put("metadata.max.age.ms", 300);
    settings.put("heartbeat.interval.ms", 300);
    settings.put("fetch.max.wait.ms", 100);
    settings.put("auto.offset.reset", "earliest");
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Waits until the schedulers' group of this name has committed all that the topic holds. */
  void awaitCommitted(String name, String topic) {
    producer.flush();
    List<TopicPartition> partitions =
        producer.partitionsFor(topic).stream()
            .map(partition -> new TopicPartition(topic, partition.partition()))
            .toList();
    Offsets offsets = bean(Offsets.class);
    String group = topics.schedulerGroup(name);
    eventually().until(() -> offsets.passed(group, partitions).equals(offsets.ends(partitions)));
  }

  /** A queue's counter, summed over the schedulers. */
  double counted(String meter, String queue) {
    return schedulers.stream()
        .map(scheduler -> scheduler.getBean(MeterRegistry.class))
        .flatMap(registry -> registry.find(meter).tag("queue", queue).counters().stream())
        .mapToDouble(Counter::count)
        .sum();
  }

  void replay(long serial) {
    bean(Database.class)
        .write(now -> bean(Replays.class).replay(serial, Edit.NONE, _ -> true, now));
  }

  Health health(String indicator) {
    var contributor = bean(HealthContributorRegistry.class).getContributor(indicator);
    return ((HealthIndicator) contributor).health();
  }

  void send(ProducerRecord<byte[], byte[]> record) {
    var _ = producer.send(record);
  }

  @Override
  public void close() {
    schedulers.forEach(ConfigurableApplicationContext::close);
    producer.close();
    admin.close();
  }
}
