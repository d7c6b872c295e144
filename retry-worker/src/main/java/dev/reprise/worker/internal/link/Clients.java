package dev.reprise.worker.internal.link;

import dev.reprise.internal.producer.Producers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Makes the worker's own Kafka clients. The application's settings say how to connect and what the
 * brokers and the network will take. Those that pace the application's own records give way to the
 * worker's, and what its promises rest on cannot be changed.
 */
public final class Clients {
  private static final String CLASSIC_ASSIGNOR = RoundRobinAssignor.class.getName();

  /** These describe the application's own clients, and would break ours. */
  private static final List<String> NOT_INHERITED =
      List.of(
          ConsumerConfig.GROUP_ID_CONFIG,
          ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
          ConsumerConfig.GROUP_REMOTE_ASSIGNOR_CONFIG,
          ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
          ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
          ConsumerConfig.FETCH_MIN_BYTES_CONFIG,
          ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
          ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
          ProducerConfig.RETRIES_CONFIG,
          ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
          ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
          ProducerConfig.PARTITIONER_CLASS_CONFIG,
          // From Kafka 4.4. Its other value rules out compression.
          "buffer.memory.allocation.strategy");

  private final Map<String, Object> consumer;
  private final Map<String, Object> producer;

  /** Takes the application's settings, and those that were given for the worker alone. */
  public Clients(
      Map<String, Object> consumer,
      Map<String, String> consumerOverrides,
      Map<String, Object> producer,
      Map<String, String> producerOverrides) {
    this.consumer = inherit(consumer);
    this.consumer.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2000);
    this.consumer.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 << 20);
    this.consumer.putIfAbsent(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    // Added partitions are noticed this soon.
    this.consumer.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 5000);
    this.consumer.putAll(consumerOverrides);
    this.consumer.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    this.consumer.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    this.consumer.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    this.consumer.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
    this.consumer.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);

    this.producer = inherit(producer);
    this.producer.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
    this.producer.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    this.producer.put(ProducerConfig.LINGER_MS_CONFIG, 2);
    this.producer.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 5000);
    this.producer.putAll(producerOverrides);
  }

  /** Throws if Kafka's clients would refuse the settings, which no amount of waiting would mend. */
  public void check() {
    var unusedConsumer = new ConsumerConfig(memberSettings("check", "check"));
    var unusedProducer = new ProducerConfig(Producers.safeSettings(producer));
  }

  /** A consumer with no group, that reads only what is new. */
  KafkaConsumer<byte[], byte[]> listener(String clientId) {
    Map<String, Object> settings = new HashMap<>(consumer);
    settings.remove(ConsumerConfig.GROUP_PROTOCOL_CONFIG);
    settings.remove(ConsumerConfig.GROUP_REMOTE_ASSIGNOR_CONFIG);
    settings.put(ConsumerConfig.CLIENT_ID_CONFIG, clientId);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest");
    // Longer than the time between pulses, so that no fetch comes back empty.
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1500);
    return new KafkaConsumer<>(settings);
  }

  public KafkaProducer<byte[], byte[]> producer(String clientId, Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(producer);
    settings.put(ProducerConfig.CLIENT_ID_CONFIG, clientId);
    settings.putAll(more);
    return Producers.create(settings);
  }

  public Admin admin(String clientId) {
    Map<String, Object> settings = new HashMap<>(producer);
    settings.put(ProducerConfig.CLIENT_ID_CONFIG, clientId);
    return Admin.create(settings);
  }

  /** A copy of what producers are made with. */
  public Map<String, Object> producerSettings() {
    return new HashMap<>(producer);
  }

  /** The settings of a member of a queue's group; a mutable map. */
  public Map<String, Object> memberSettings(String group, String clientId) {
    Map<String, Object> settings = new HashMap<>(consumer);
    settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    settings.put(ConsumerConfig.CLIENT_ID_CONFIG, clientId);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    // Both assignors split each topic evenly. A sticky one may give one worker a whole tier.
    String protocol = String.valueOf(settings.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG));
    if (protocol.strip().equalsIgnoreCase(GroupProtocol.CONSUMER.name())) {
      settings.putIfAbsent(ConsumerConfig.GROUP_REMOTE_ASSIGNOR_CONFIG, "range");
      settings.remove(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG);
      settings.remove(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG);
    } else {
      settings.putIfAbsent(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, CLASSIC_ASSIGNOR);
      settings.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 8000);
      settings.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
      // The heartbeat's thread wakes this often.
      settings.putIfAbsent(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 300);
    }
    return settings;
  }

  private static Map<String, Object> inherit(Map<String, Object> application) {
    Map<String, Object> settings = new HashMap<>(application);
    NOT_INHERITED.forEach(settings::remove);
    settings.remove(ProducerConfig.CLIENT_ID_CONFIG);
    // A frozen broker is given up on this soon.
    settings.putIfAbsent(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
    return settings;
  }
}
