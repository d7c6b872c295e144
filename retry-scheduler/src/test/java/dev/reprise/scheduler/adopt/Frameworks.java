package dev.reprise.scheduler.adopt;

import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.kafka.annotation.BackOff;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.backoff.FixedBackOff;

/** Real applications that fail on every record of a topic, and write it to {@code TOPIC-dlt}. */
final class Frameworks {
  private Frameworks() {}

  static Map<String, Object> client() {
    return new HashMap<>(Map.of("bootstrap.servers", TestServers.kafka()));
  }

  /** Spring Kafka: a recoverer on the first topic, and retry topics on the second. */
  static AutoCloseable spring(String recovered, String retried) {
    Map<String, Object> reading = client();
    reading.put("auto.offset.reset", "earliest");
    var template =
        new KafkaTemplate<>(
            new DefaultKafkaProducerFactory<>(
                client(), new StringSerializer(), new StringSerializer()));
    var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
    containers.setConsumerFactory(
        new DefaultKafkaConsumerFactory<>(
            reading, new StringDeserializer(), new StringDeserializer()));
    containers.setCommonErrorHandler(
        new DefaultErrorHandler(
            new DeadLetterPublishingRecoverer(template), new FixedBackOff(0, 0)));
    var context = new AnnotationConfigApplicationContext();
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(
            new MapPropertySource("topics", Map.of("recovered", recovered, "retried", retried)));
    context.registerBean("kafkaTemplate", KafkaTemplate.class, () -> template);
    context.registerBean(
        "kafkaListenerContainerFactory",
        ConcurrentKafkaListenerContainerFactory.class,
        () -> containers);
    context.registerBean(TaskScheduler.class, ThreadPoolTaskScheduler::new);
    context.register(Listeners.class);
    context.refresh();
    return () -> {
      context.close();
      template.getProducerFactory().reset();
    };
  }

  @EnableKafka
  static class Listeners {
    @KafkaListener(topics = "${recovered}", groupId = "${recovered}-app")
    void recovered(String value) {
      throw new IllegalStateException("no stock for " + value);
    }

    @RetryableTopic(
        attempts = "2",
        backOff = @BackOff(10),
        autoCreateTopics = "false",
        autoStartDltHandler = "false")
    @KafkaListener(topics = "${retried}", groupId = "${retried}-app")
    void retried(String value) {
      recovered(value);
    }
  }

  static AutoCloseable streams(String topic, Path state) {
    var builder = new StreamsBuilder();
    builder.stream(topic, Consumed.with(Serdes.String(), Serdes.String()))
        .foreach((key, value) -> {
          throw new IllegalStateException("no stock for " + value);
        });
    Map<String, Object> settings = client();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, topic + "-app");
    settings.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
    settings.put(StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG, topic + "-dlt");
    settings.put(
        StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG,
        LogAndContinueProcessingExceptionHandler.class);
    var streams = new KafkaStreams(builder.build(), new StreamsConfig(settings));
    streams.start();
    return streams;
  }

  /**
   * A share group that rejects the topic's first record. The broker writes to {@code dlq.TOPIC}.
   */
  static void rejectInShareGroup(Admin admin, String topic) throws Exception {
    String group = topic + "-app";
    set(
        admin,
        ConfigResource.Type.TOPIC,
        "dlq." + topic,
        "errors.deadletterqueue.group.enable",
        "true");
    set(
        admin,
        ConfigResource.Type.GROUP,
        group,
        "errors.deadletterqueue.topic.name",
        "dlq." + topic);
    set(admin, ConfigResource.Type.GROUP, group, "share.auto.offset.reset", "earliest");
    Map<String, Object> settings = client();
    settings.put("group.id", group);
    settings.put("share.acknowledgement.mode", "explicit");
    try (var consumer =
        new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInSameThread()
          .until(() -> consumer.poll(Duration.ofMillis(200)), records -> !records.isEmpty())
          .forEach(record -> consumer.acknowledge(record, AcknowledgeType.REJECT));
      consumer.commitSync();
    }
  }

  private static void set(
      Admin admin, ConfigResource.Type type, String name, String key, String value)
      throws Exception {
    var change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
    admin
        .incrementalAlterConfigs(Map.of(new ConfigResource(type, name), List.of(change)))
        .all()
        .get();
  }
}
