package dev.reprise.bench.engine;

import static org.springframework.kafka.retrytopic.RetryTopicHeaders.DEFAULT_HEADER_BACKOFF_TIMESTAMP;

import dev.reprise.bench.Setup;
import dev.reprise.embedded.Waits;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.ContainerProperties.AckMode;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer.HeaderNames.HeadersToAdd;
import org.springframework.kafka.retrytopic.DeadLetterPublishingRecovererFactory;
import org.springframework.kafka.retrytopic.RetryTopicConfiguration;
import org.springframework.kafka.retrytopic.RetryTopicConfigurationBuilder;
import org.springframework.kafka.retrytopic.RetryTopicConfigurationSupport;
import org.springframework.kafka.retrytopic.SameIntervalTopicReuseStrategy;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring Kafka's retry topics at their fastest settings. A queue is a chain of topics. */
final class SpringRetryTopics implements Engine {
  private static final int CONSUMERS = 6;
  private static final String RETRY = "-retry-";

  private final List<String> topics;
  private final KafkaTemplate<byte[], byte[]> client;

  SpringRetryTopics(Setup setup, Shape shape, Handler handler) {
    topics =
        IntStream.range(0, shape.queues())
            .mapToObj(queue -> setup.topicPrefix() + "." + Shape.queueName(queue))
            .toList();
    createTopics(setup, shape);
    // Submissions are tuned as Reprise's client is. Retries are sent one by one, each awaited, so
    // any linger would be added to every one of them.
    client = template(setup, 2, "lz4");
    var context = new AnnotationConfigApplicationContext();
    context.registerBean(Tuning.class);
    context.registerBean(ThreadPoolTaskScheduler.class);
    context.registerBean("topics", String[].class, () -> topics.toArray(String[]::new));
    context.registerBean(
        "kafkaListenerContainerFactory",
        ConcurrentKafkaListenerContainerFactory.class,
        () -> containers(setup, shape));
    context.registerBean(RetryTopicConfiguration.class, () -> retries(setup, shape));
    if (shape.concurrency() == 0) {
      context.registerBean(BlockingListener.class, handler);
    } else {
      context.registerBean(
          PooledListener.class, handler, Executors.newFixedThreadPool(shape.concurrency()));
    }
    context.refresh();
    var registry = context.getBean(KafkaListenerEndpointRegistry.class);
    Waits.until(
        "every consumer to have a partition",
        () ->
            registry.getListenerContainers().stream()
                .flatMap(
                    c -> ((ConcurrentMessageListenerContainer<?, ?>) c).getContainers().stream())
                .map(consumer -> consumer.getAssignedPartitions())
                .allMatch(assigned -> assigned != null && !assigned.isEmpty()));
  }

  @Override
  public void submit(List<byte[]> values) {
    CompletableFuture.allOf(
            values.stream()
                .map(value -> client.send(record(Values.jobOf(value) % topics.size(), "", value)))
                .toArray(CompletableFuture[]::new))
        .join();
  }

  /** Writes to the first retry topic, as a failure would. Due times must ascend. */
  @Override
  public void schedule(byte[] value, Instant due) {
    var record = record(topics.size() - 1, RETRY + 0, value);
    record
        .headers()
        .add(
            DEFAULT_HEADER_BACKOFF_TIMESTAMP, BigInteger.valueOf(due.toEpochMilli()).toByteArray());
    var _ = client.send(record);
  }

  @Override
  public void awaitRecorded() {
    // It stores only offsets, and is not charged for the last commit of those.
  }

  private ProducerRecord<byte[], byte[]> record(int queue, String suffix, byte[] value) {
    // Spread evenly: left to the sticky partitioner, some consumers would finish long before
    // others.
    int partition = Values.jobOf(value) % partitions(topics.size());
    return new ProducerRecord<>(topics.get(queue) + suffix, partition, null, value);
  }

  private static int partitions(int queues) {
    return queues < CONSUMERS ? CONSUMERS : 1;
  }

  private void createTopics(Setup setup, Shape shape) {
    List<NewTopic> all =
        IntStream.range(-1, shape.attempts() - 1)
            .mapToObj(retry -> retry < 0 ? "" : RETRY + retry)
            .flatMap(suffix -> topics.stream().map(topic -> topic + suffix))
            .map(topic -> new NewTopic(topic, partitions(shape.queues()), (short) 1))
            .toList();
    try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", setup.kafka()))) {
      admin.createTopics(all).all().toCompletionStage().toCompletableFuture().join();
    }
  }

  private static KafkaTemplate<byte[], byte[]> template(Setup setup, int linger, String codec) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            setup.kafka(),
            "acks",
            "all",
            "linger.ms",
            linger,
            "batch.size",
            128 * 1024,
            "compression.type",
            codec);
    return new KafkaTemplate<>(
        new DefaultKafkaProducerFactory<>(
            settings, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  private static ConcurrentKafkaListenerContainerFactory<byte[], byte[]> containers(
      Setup setup, Shape shape) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            setup.kafka(),
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "partition.assignment.strategy",
            RoundRobinAssignor.class.getName());
    var factory = new ConcurrentKafkaListenerContainerFactory<byte[], byte[]>();
    factory.setConsumerFactory(
        new DefaultKafkaConsumerFactory<>(
            settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    factory.setConcurrency(CONSUMERS);
    if (shape.concurrency() > 0) {
      // The consumer thread forwards a future's failure only between polls, so those are short.
      ContainerProperties container = factory.getContainerProperties();
      container.setAckMode(AckMode.MANUAL);
      container.setPollTimeout(10);
      container.setPollTimeoutWhilePaused(Duration.ofMillis(10));
    }
    return factory;
  }

  private static RetryTopicConfiguration retries(Setup setup, Shape shape) {
    return RetryTopicConfigurationBuilder.newInstance()
        .maxAttempts(shape.attempts())
        .fixedBackOff(shape.backoff().toMillis())
        .sameIntervalTopicReuseStrategy(SameIntervalTopicReuseStrategy.MULTIPLE_TOPICS)
        .suffixTopicsWithIndexValues()
        .doNotAutoCreateRetryTopics()
        .doNotConfigureDlt()
        .create(template(setup, 0, "none"));
  }

  @EnableKafka
  @Configuration(proxyBeanMethods = false)
  static class Tuning extends RetryTopicConfigurationSupport {
    @Override
    protected void configureCustomizers(CustomizersConfigurer customizers) {
      customizers
          .customizeErrorHandler(errors -> errors.setSeekAfterError(false))
          .customizeDeadLetterPublishingRecoverer(Tuning::tune);
    }

    @Override
    protected Consumer<DeadLetterPublishingRecovererFactory>
        configureDeadLetterPublishingContainerFactory() {
      return DeadLetterPublishingRecovererFactory::neverLogListenerException;
    }

    private static void tune(DeadLetterPublishingRecoverer recoverer) {
      recoverer.setVerifyPartition(false);
      recoverer.excludeHeader(HeadersToAdd.EX_STACKTRACE);
    }
  }

  record BlockingListener(Handler handler) {
    @KafkaListener(topics = "#{@topics}", groupId = SPRING)
    void listen(ConsumerRecord<byte[], byte[]> record) {
      handler.run(record.value());
    }
  }

  /** The only way to have more handlers in flight than there are partitions. */
  record PooledListener(Handler handler, ExecutorService pool) {
    @KafkaListener(topics = "#{@topics}", groupId = SPRING)
    CompletableFuture<Void> listen(ConsumerRecord<byte[], byte[]> record) {
      return CompletableFuture.runAsync(() -> handler.run(record.value()), pool);
    }
  }
}
