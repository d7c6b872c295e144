package dev.reprise.internal.producer;

import dev.reprise.wire.internal.Topics;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Makes every producer of Reprise. Whatever its settings say, it writes bytes with {@code acks=all}
 * and idempotence, outside any transaction, and never has a broker create a topic.
 */
public final class Producers {
  private static final System.Logger LOG = System.getLogger(Producers.class.getName());

  private Producers() {}

  public static KafkaProducer<byte[], byte[]> create(Map<String, ?> settings) {
    Map<String, Object> safe = safeSettings(settings);
    try {
      return NoAutoCreation.producer(safe);
    } catch (ReflectiveOperationException | LinkageError e) {
      // An application that cannot hand over its failures at all would be worse off.
      LOG.log(
          Level.WARNING,
          "This kafka-clients cannot be kept from creating topics. Upgrade Reprise, or turn off"
              + " auto.create.topics.enable on the brokers: "
              + e);
      return new KafkaProducer<>(safe);
    }
  }

  /** The settings that {@link #create} would use; a mutable map. */
  public static Map<String, Object> safeSettings(Map<String, ?> settings) {
    Map<String, Object> safe = new HashMap<>(settings);
    safe.put(ProducerConfig.ACKS_CONFIG, "all");
    safe.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    safe.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
    safe.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
    safe.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    return safe;
  }

  /** The error for one of the schedulers' topics that is not there, with the likely reasons. */
  public static TimeoutException missingTopic(Topics topics, String topic) {
    return new TimeoutException(
        "The topic %s does not exist. Schedulers create it: start one, or correct the topic prefix '%s'"
            .formatted(topic, topics.prefix()));
  }

  /** Whether a send timed out because the brokers answered that they have no such topic. */
  public static boolean isMissingTopic(Exception error) {
    return error.getCause() instanceof UnknownTopicOrPartitionException;
  }
}
