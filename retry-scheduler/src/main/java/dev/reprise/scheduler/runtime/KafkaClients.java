package dev.reprise.scheduler.runtime;

import dev.reprise.internal.producer.Producers;
import dev.reprise.internal.producer.RecordSizes;
import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * Kafka clients with the {@code spring.kafka.*} settings. Each is made at its first use, because
 * making one fails while the brokers' names do not resolve.
 */
@Component
public final class KafkaClients implements AutoCloseable {
  private final KafkaConfigBuilder properties;
  private final KafkaConnectionDetails connection;
  private final Topics topics;
  private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();
  private final SingletonSupplier<Admin> admin = SingletonSupplier.of(this::newAdmin);
  private final SingletonSupplier<Producer<byte[], byte[]>> producer =
      SingletonSupplier.of(this::newProducer);
  private final SingletonSupplier<Producer<byte[], byte[]>> pulseProducer =
      SingletonSupplier.of(this::newProducer);

  KafkaClients(
      KafkaProperties properties,
      KafkaConnectionDetails connection,
      @Value(Topics.PREFIX_PROPERTY) String prefix) {
    this.properties = KafkaConfigBuilder.of(properties);
    this.connection = connection;
    topics = new Topics(prefix);
  }

  public Topics topics() {
    return topics;
  }

  public Admin admin() {
    return admin.obtain();
  }

  public Producer<byte[], byte[]> producer() {
    return producer.obtain();
  }

  /** A producer of its own keeps the pulse from waiting behind a storm of jobs. */
  public Producer<byte[], byte[]> pulseProducer() {
    return pulseProducer.obtain();
  }

  /** Settings for a consumer of bytes, without a group; a mutable map. */
  public Map<String, Object> consumerSettings() {
    Map<String, Object> settings = settings(properties.consumer());
    settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
    settings.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20);
    settings.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1000);
    settings.putIfAbsent(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    // How soon added partitions, and new topics that match a pattern, are read.
    settings.putIfAbsent(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 5000);
    if (!"consumer".equalsIgnoreCase((String) settings.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG))) {
      // The least that a default broker allows. Under the newer protocol the broker decides.
      settings.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 6000);
      settings.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1500);
      // The heartbeat's thread wakes this often.
      settings.putIfAbsent(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 300);
    }
    settings.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
    settings.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return settings;
  }

  /** The result of a call to Kafka. A failure is the cause of a {@link KafkaException}. */
  public static <T> T resultOf(Future<T> call) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw new KafkaException(e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private Map<String, Object> settings(KafkaConfigBuilder.ConfigBuilder client) {
    return new HashMap<>(client.withConnectionDetails(connection).build());
  }

  private Admin newAdmin() {
    Map<String, Object> settings = settings(properties.admin());
    settings.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, 5000);
    settings.putIfAbsent(
        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
        settings.get(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG));
    Admin made = Admin.create(settings);
    closers.add(() -> made.close(Duration.ZERO));
    return made;
  }

  private Producer<byte[], byte[]> newProducer() {
    Map<String, Object> settings = settings(properties.producer());
    settings.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, 0);
    settings.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
    settings.putIfAbsent(ProducerConfig.BUFFER_MEMORY_CONFIG, 64 << 20);
    settings.putIfAbsent(ProducerConfig.SEND_BUFFER_CONFIG, -1);
    settings.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, RecordSizes.DISPATCH);
    if (settings.putIfAbsent(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000) == null) {
      // What expires is sent again, with a fresh sequence number.
      settings.putIfAbsent(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 20_000);
    }
    settings.putIfAbsent(ProducerConfig.METADATA_MAX_AGE_CONFIG, 30_000);
    // One thread sends for all queues, so a missing topic must not hold it for long.
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 100);
    // A partition that is being created may refuse one batch and take the next, after which the
    // first is out of sequence until it expires.
    settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
    var made = Producers.create(settings);
    closers.add(() -> made.close(Duration.ZERO));
    return made;
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
