package dev.reprise.worker.internal.config;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.boot.kafka.autoconfigure.SslBundleSslEngineFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.StringUtils;

/**
 * The settings that Spring Boot gives the application's own Kafka clients. Its {@code
 * KafkaConfigBuilder} would do this, but Boot 4.0 and 4.1 lack it.
 */
@SuppressWarnings("removal")
record ApplicationKafkaSettings(
    KafkaProperties properties, @Nullable KafkaConnectionDetails connection) {
  Map<String, Object> consumer() {
    return connected(properties.buildConsumerProperties(), KafkaConnectionDetails::getConsumer);
  }

  Map<String, Object> producer() {
    return connected(properties.buildProducerProperties(), KafkaConnectionDetails::getProducer);
  }

  private Map<String, Object> connected(
      Map<String, Object> configured,
      Function<KafkaConnectionDetails, KafkaConnectionDetails.Configuration> ofClient) {
    if (connection == null) {
      return configured;
    }
    var client = ofClient.apply(connection);
    Map<String, Object> settings = new HashMap<>(configured);
    settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, client.getBootstrapServers());
    if (StringUtils.hasLength(client.getSecurityProtocol())) {
      settings.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, client.getSecurityProtocol());
    }
    if (client.getSslBundle() != null) {
      settings.put(SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG, SslBundleSslEngineFactory.class);
      settings.put(SslBundle.class.getName(), client.getSslBundle());
    }
    return settings;
  }
}
