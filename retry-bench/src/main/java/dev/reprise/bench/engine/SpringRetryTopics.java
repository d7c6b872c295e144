package dev.reprise.bench.engine;

import static org.springframework.kafka.retrytopic.RetryTopicHeaders.DEFAULT_HEADER_BACKOFF_TIMESTAMP;

import dev.reprise.bench.Setup;
import dev.reprise.policy.Backoff;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntFunction;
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
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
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
  private static final String RETRY = "-retry-";

  private final Shape shape;
  private final SourceTopics sources;
  private final SourceTopics firstRetries;
  private final KafkaTemplate<byte[], byte[]> client;

  SpringRetryTopics(Setup setup, Shape shape, Handler handler) {
    this.shape = shape;
    sources = SourceTopics.of(setup, shape).create(setup);
    firstRetries = sources.withSuffix(RETRY + 0);
    for (int retry = 0; retry < shape.attempts() - 1; retry++) {
      sources.withSuffix(RETRY + retry).create(setup);
    }
    client = template(SourceTopics.producerSettings(setup));
    var context = new AnnotationConfigApplicationContext();
    context.registerBean(Tuning.class);
    context.registerBean(ThreadPoolTaskScheduler.class);
    context.registerBean("topics", String[].class, () -> sources.names().toArray(String[]::new));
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
    Listeners.awaitPartitions(context);
  }

  @Override
  public void submit(List<byte[]> values) {
    Engine.sendAll(values, value -> client.send(sources.record(value)));
  }

  /** Writes to the first retry topic in batches, which is quicker than Spring's own forwarding. */
  @Override
  public void submitFailed(List<byte[]> values, IntFunction<? extends Exception> failure) {
    Engine.sendAll(
        values,
        value -> {
          var _ = failure.apply(Values.jobOf(value));
          return sendRetry(firstRetries.record(value), shape.dueAfter(1));
        });
  }

  /** Writes to the first retry topic, as a failure would. Due times must ascend. */
  @Override
  public void schedule(byte[] value, Instant due) {
    var _ = sendRetry(firstRetries.record(shape.queues() - 1, value), due.toEpochMilli());
  }

  @Override
  public void awaitRecorded() {
    // It stores only offsets, and is not charged for the last commit of those.
  }

  private CompletableFuture<?> sendRetry(ProducerRecord<byte[], byte[]> record, long due) {
    record.headers().add(DEFAULT_HEADER_BACKOFF_TIMESTAMP, BigInteger.valueOf(due).toByteArray());
    return client.send(record);
  }

  private static KafkaTemplate<byte[], byte[]> template(Map<String, Object> settings) {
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
    factory.setConcurrency(SourceTopics.CONSUMERS);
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
    // Retries are sent one by one, each awaited, so any linger would be added to every one of them.
    Map<String, Object> producer = new HashMap<>(SourceTopics.producerSettings(setup));
    producer.putAll(Map.of("linger.ms", 0, "compression.type", "none"));
    var builder = RetryTopicConfigurationBuilder.newInstance();
    long first = shape.backoff().minMillis(1);
    return (shape.backoff() instanceof Backoff.Exponential waits
            ? builder.exponentialBackoff(first, waits.factor(), waits.max().toMillis())
            : builder.fixedBackOff(first))
        .maxAttempts(shape.attempts())
        .sameIntervalTopicReuseStrategy(SameIntervalTopicReuseStrategy.MULTIPLE_TOPICS)
        .suffixTopicsWithIndexValues()
        .doNotAutoCreateRetryTopics()
        .doNotConfigureDlt()
        .create(template(producer));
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
