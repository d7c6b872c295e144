package dev.reprise.scheduler;

import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.scheduler.dispatch.Window;
import dev.reprise.scheduler.dispatch.Windows;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Schedulers on a database and topics of their own, with the means to feed and to inspect them. */
final class Rig implements AutoCloseable {
  private static final class Shared {
    static final Rig RIG = new Rig(Map.of());
  }

  final Topics topics;
  final Producer<byte[], byte[]> producer;
  final Admin admin;

  private final Map<String, Object> properties = TestServers.properties();
  private final List<ConfigurableApplicationContext> schedulers = new ArrayList<>();

  Rig(Map<String, Object> settings) {
    properties.put("reprise.scheduler.partitions", 2);
    properties.putAll(settings);
    topics = new Topics((String) properties.get("reprise.topic-prefix"));
    Map<String, Object> client =
        Map.of("bootstrap.servers", TestServers.kafka(), "max.request.size", 4 << 20);
    producer = new KafkaProducer<>(client, new ByteArraySerializer(), new ByteArraySerializer());
    admin = Admin.create(client);
    addScheduler();
    eventually().until(() -> bean(TopicCatalog.class).isReachable());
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
    schedulers.add(
        new SpringApplicationBuilder(SchedulerApplication.class)
            .web(WebApplicationType.NONE)
            .registerShutdownHook(false)
            .properties(properties)
            .run());
  }

  void stopOldestScheduler() {
    schedulers.remove(0).close();
  }

  <T> T bean(Class<T> type) {
    return schedulers.get(schedulers.size() - 1).getBean(type);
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
  void awaitWindows(String queue, Predicate<Window> wanted) {
    eventually()
        .until(() ->
            schedulers.stream()
                .map(scheduler -> scheduler.getBean(Windows.class).of(queue))
                .allMatch(window -> window != null && wanted.test(window)));
  }

  KafkaConsumer<byte[], byte[]> consumer(String group) {
    return new KafkaConsumer<>(
        Map.of(
            "bootstrap.servers",
            TestServers.kafka(),
            "group.id",
            group,
            "enable.auto.commit",
            false,
            "allow.auto.create.topics",
            false,
            "metadata.max.age.ms",
            300,
            "heartbeat.interval.ms",
            300,
            "auto.offset.reset",
            "earliest"),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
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
