package dev.reprise.internal.producer;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.internals.ProducerInterceptors;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.internals.ClusterResourceListeners;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Time;

/**
 * Makes a producer whose requests for metadata do not ask the broker to create missing topics.
 *
 * <p>Kafka's producer always asks, and has no setting against it. Looking for the topic before each
 * send is not enough: the producer refreshes its metadata in the background, and at once when a
 * topic is deleted under it. So it is given metadata of our own, through a constructor that Kafka
 * does not publish.
 */
final class NoAutoCreation {
  private NoAutoCreation() {}

  private static final class Metadata extends ProducerMetadata {
    /** Only for the compiler. Instances come from {@link #newMetadata}, so there are no fields. */
    private Metadata() {
      super(0, 0, 0, 0, null, null);
    }

    @Override
    public synchronized MetadataRequest.Builder newMetadataRequestBuilder() {
      return new MetadataRequest.Builder(super.newMetadataRequestBuilder().topics(), false);
    }

    @Override
    public synchronized MetadataRequest.Builder newMetadataRequestBuilderForNewTopics() {
      return new MetadataRequest.Builder(
          super.newMetadataRequestBuilderForNewTopics().topics(), false);
    }
  }

  @SuppressWarnings("unchecked") // The settings name the serializers.
  static KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings)
      throws ReflectiveOperationException {
    var listeners = new ClusterResourceListeners();
    var config =
        new ProducerConfig(settings) {
          // Interceptors and reporters hear of the cluster, as with the producer's own metadata.
          @Override
          public <T> List<T> getConfiguredInstances(
              List<String> classNames, Class<T> type, Map<String, Object> overrides) {
            List<T> plugins = super.getConfiguredInstances(classNames, type, overrides);
            listeners.maybeAddAll(plugins);
            return plugins;
          }
        };
    ProducerMetadata metadata = newMetadata(config, listeners);
    try {
      metadata.bootstrap(
          ClientUtils.parseAndValidateAddresses(
              config.getList(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG),
              config.getString(ProducerConfig.CLIENT_DNS_LOOKUP_CONFIG)));
    } catch (ConfigException e) {
      throw new KafkaException("Failed to construct kafka producer", e);
    }
    Constructor<?> constructor =
        KafkaProducer.class.getDeclaredConstructor(
            ProducerConfig.class,
            Serializer.class,
            Serializer.class,
            ProducerMetadata.class,
            KafkaClient.class,
            ProducerInterceptors.class,
            ApiVersions.class,
            Time.class);
    if (!constructor.trySetAccessible()) {
      throw new IllegalAccessException(constructor.toString());
    }
    try {
      return (KafkaProducer<byte[], byte[]>)
          constructor.newInstance(
              config, null, null, metadata, null, null, new ApiVersions(), Time.SYSTEM);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof KafkaException refused) {
        throw refused;
      }
      throw e;
    }
  }

  /**
   * Within Kafka 4, the superclass's constructor has lost its last parameter and another has moved
   * to a new package, so no {@code super(...)} links on every version. The JDK can make an instance
   * with whichever constructor the superclass has, as it does for serialization libraries.
   */
  private static ProducerMetadata newMetadata(
      ProducerConfig config, ClusterResourceListeners listeners)
      throws ReflectiveOperationException {
    Constructor<?> inherited = ProducerMetadata.class.getConstructors()[0];
    Class<?>[] types = inherited.getParameterTypes();
    // Named in text, because javac warns of any use of this exported class.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    var constructor =
        (Constructor<?>)
            factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(
                    factory.getMethod("getReflectionFactory").invoke(null),
                    Metadata.class,
                    inherited);
    try {
      String logPrefix =
          "[Producer clientId=" + config.getString(ProducerConfig.CLIENT_ID_CONFIG) + "] ";
      Object[] arguments = {
        config.getLong(ProducerConfig.RETRY_BACKOFF_MS_CONFIG),
        config.getLong(ProducerConfig.RETRY_BACKOFF_MAX_MS_CONFIG),
        config.getLong(ProducerConfig.METADATA_MAX_AGE_CONFIG),
        config.getLong(ProducerConfig.METADATA_MAX_IDLE_CONFIG),
        types[4].getConstructor(String.class).newInstance(logPrefix),
        listeners,
        Time.SYSTEM
      };
      return (ProducerMetadata) constructor.newInstance(Arrays.copyOf(arguments, types.length));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new NoSuchMethodException("Unknown parameters in " + inherited);
    }
  }
}
