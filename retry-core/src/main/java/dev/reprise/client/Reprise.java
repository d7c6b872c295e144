package dev.reprise.client;

import dev.reprise.internal.producer.Producers;
import dev.reprise.internal.producer.RecordSizes;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/**
 * Hands failed jobs to the service. Safe to share among threads; an application needs only one.
 *
 * <p>It takes ordinary Kafka producer properties, but always uses {@code acks=all}, idempotence and
 * no transactions, and never has a broker create a topic.
 */
public final class Reprise implements AutoCloseable {
  // Failures come in storms. A short linger fills large batches then, and costs a lone job 2 ms.
  // The policies and stack traces in a batch are nearly all the same, so they compress well.
  private static final Map<String, Object> DEFAULTS =
      Map.of(
          ProducerConfig.LINGER_MS_CONFIG,
          2,
          ProducerConfig.BATCH_SIZE_CONFIG,
          128 * 1024,
          ProducerConfig.COMPRESSION_TYPE_CONFIG,
          "lz4",
          // With more, a partition that is being created can take a batch before an earlier one,
          // which is then out of sequence until it expires.
          ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
          1);

  private final Topics topics;
  private final String topic;
  private final Producer<byte[], byte[]> producer;
  private volatile boolean prefixChecked;

  private Reprise(Map<String, ?> properties, Topics topics) {
    Map<String, Object> config = new HashMap<>(DEFAULTS);
    config.putAll(properties);
    config.merge(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, RecordSizes.JOB, Reprise::smaller);
    this.topics = topics;
    topic = topics.jobs();
    producer = Producers.create(config);
  }

  /** A larger job might pass the broker compressed, but could never be sent to a worker. */
  private static Object smaller(Object given, Object limit) {
    var size =
        ConfigDef.parseType(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, given, ConfigDef.Type.INT);
    return Math.min((int) size, (int) limit);
  }

  /** For brokers such as {@code localhost:9092}, with the default topic prefix. */
  public static Reprise connect(String bootstrapServers) {
    return connect(bootstrapServers, Topics.DEFAULT_PREFIX);
  }

  public static Reprise connect(String bootstrapServers, String topicPrefix) {
    return connect(Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers), topicPrefix);
  }

  public static Reprise connect(Properties producerProperties) {
    return connect(producerProperties, Topics.DEFAULT_PREFIX);
  }

  public static Reprise connect(Properties producerProperties, String topicPrefix) {
    Map<String, Object> all = new HashMap<>();
    // The first pass finds inherited defaults, and the second finds values that are not strings.
    producerProperties
        .stringPropertyNames()
        .forEach(n -> all.put(n, producerProperties.getProperty(n)));
    producerProperties.forEach((name, value) -> all.put(name.toString(), value));
    return connect(all, topicPrefix);
  }

  public static Reprise connect(Map<String, ?> producerProperties) {
    return connect(producerProperties, Topics.DEFAULT_PREFIX);
  }

  public static Reprise connect(Map<String, ?> producerProperties, String topicPrefix) {
    return new Reprise(producerProperties, new Topics(topicPrefix));
  }

  /**
   * Sends a job. The future completes once Kafka has acknowledged it, and from then on the job
   * cannot be lost. If the future fails, the job is still the caller's to keep. It fails with a
   * {@code RecordTooLargeException} for a job that does not fit, and with a {@code
   * TimeoutException} that says so if no scheduler has created the topic in time.
   *
   * <p>Like a Kafka producer, this blocks for up to {@code max.block.ms} while the topic is unknown
   * or the buffer is full, and completes futures on its network thread, where nothing may block.
   *
   * @throws InvalidFieldException at once, if the job cannot be sent as it is
   */
  public CompletableFuture<Void> submit(FailedJob job) {
    return submit(job.toRequest());
  }

  /** As {@link #submit(FailedJob)}, for a job that is already in its wire form. */
  public CompletableFuture<Void> submit(JobRequest job) {
    var record = job.write().toRecord(topic, null);
    var acknowledged = new CompletableFuture<Void>();
    try {
      var _ =
          producer.send(
              record,
              (metadata, error) -> {
                if (error == null) {
                  acknowledged.complete(null);
                } else {
                  acknowledged.completeExceptionally(
                      Producers.isMissingTopic(error)
                          ? Producers.missingTopic(topics, topic)
                          : error);
                }
              });
    } catch (KafkaException e) {
      acknowledged.completeExceptionally(e);
    }
    return acknowledged;
  }

  /**
   * Returns once a scheduler is known to have run with this topic prefix, and at once from then on.
   * The intake topic is no proof of that, since any other client may have had a broker create it.
   * This looks for the control topic, and a principal that may not see it passes.
   *
   * @throws TimeoutException after {@code max.block.ms}, saying whether the topic is missing
   */
  public void checkPrefix() {
    if (prefixChecked) {
      return;
    }
    try {
      var _ = producer.partitionsFor(topics.control());
    } catch (TopicAuthorizationException _) {
      // Where there are ACLs, they refuse a job under a mistyped prefix.
    } catch (TimeoutException e) {
      throw Producers.isMissingTopic(e) ? Producers.missingTopic(topics, topics.control()) : e;
    }
    prefixChecked = true;
  }

  /** Waits until every job submitted so far is acknowledged or has failed, then disconnects. */
  @Override
  public void close() {
    producer.close();
  }
}
