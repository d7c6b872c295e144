package dev.reprise.worker.internal.listener;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.clients.consumer.ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Makes consumers as the application's factory does, but as {@link SourceConsumer}s. */
final class SourceConsumers implements ConsumerFactory<Object, Object> {
  private final DefaultKafkaConsumerFactory<Object, Object> own;
  private final Supplier<PendingJobs> pendingJobs;

  SourceConsumers(
      DefaultKafkaConsumerFactory<Object, Object> own, Supplier<PendingJobs> pendingJobs) {
    this.own = own;
    this.pendingJobs = pendingJobs;
  }

  @Override
  public Consumer<Object, Object> createConsumer(
      @Nullable String group,
      @Nullable String clientIdPrefix,
      @Nullable String clientIdSuffix,
      @Nullable Properties overrides) {
    var originals = new Originals(decoder(settings(group, overrides)));
    var copy =
        new DefaultKafkaConsumerFactory<>(
            own.getConfigurationProperties(), originals.keys(), originals.values(), false);
    // The bean's name is part of the ids that its listeners, such as Micrometer's, are given.
    copy.setBeanName((String) field("beanName"));
    own.getListeners().forEach(copy::addListener);
    own.getPostProcessors().forEach(copy::addPostProcessor);
    var pending = pendingJobs.get();
    return SourceConsumer.around(
        copy.createConsumer(group, clientIdPrefix, clientIdSuffix, overrides), originals, pending);
  }

  Map<String, Object> settingsOf(MessageListenerContainer container) {
    return settings(
        container.getGroupId(), container.getContainerProperties().getKafkaConsumerProperties());
  }

  /** The deserializers that a consumer with these settings would have. */
  Decoder decoder(Map<String, Object> settings) {
    return new Decoder(
        deserializer(own.getKeyDeserializer(), settings, true),
        deserializer(own.getValueDeserializer(), settings, false));
  }

  private Map<String, Object> settings(@Nullable String group, @Nullable Properties overrides) {
    Map<String, Object> settings = new HashMap<>(own.getConfigurationProperties());
    if (overrides != null) {
      overrides.stringPropertyNames().forEach(n -> settings.put(n, overrides.getProperty(n)));
      overrides.forEach((name, value) -> settings.put(name.toString(), value));
    }
    if (group != null) {
      settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    }
    return settings;
  }

  private Deserializer<?> deserializer(
      @Nullable Deserializer<?> given, Map<String, Object> settings, boolean forKey) {
    if (given != null) {
      if ((boolean) field("configureDeserializers")) {
        given.configure(settings, forKey);
      }
      return given;
    }
    String name = forKey ? KEY_DESERIALIZER_CLASS_CONFIG : VALUE_DESERIALIZER_CLASS_CONFIG;
    var definition =
        new ConfigDef().define(name, ConfigDef.Type.CLASS, ConfigDef.Importance.HIGH, "");
    // Kafka's own reading of the settings resolves config providers, as the consumer's would.
    var config = new AbstractConfig(definition, settings, false);
    Deserializer<?> made = config.getConfiguredInstance(name, Deserializer.class);
    made.configure(config.originals(), forKey);
    return made;
  }

  /** For the two settings of the factory that have no getter. */
  private Object field(String name) {
    return requireNonNull(new DirectFieldAccessor(own).getPropertyValue(name));
  }

  @Override
  public boolean isAutoCommit() {
    return own.isAutoCommit();
  }

  @Override
  public Map<String, Object> getConfigurationProperties() {
    return own.getConfigurationProperties();
  }
}
