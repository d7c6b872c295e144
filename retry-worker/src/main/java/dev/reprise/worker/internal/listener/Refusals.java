package dev.reprise.worker.internal.listener;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.KotlinDetector;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpoint;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.adapter.AdapterUtils;
import org.springframework.kafka.retrytopic.RetryTopicConfigurer;

/** The kinds of listener that durable retries cannot serve, each with its reason. */
final class Refusals {
  private Refusals() {}

  static boolean usesRetryTopics(KafkaListenerContainerFactory<?> factory) {
    return factory.getClass().getPackage().equals(RetryTopicConfigurer.class.getPackage());
  }

  static void checkFactory(KafkaListenerContainerFactory<?> factory) {
    refuseIf(usesRetryTopics(factory), "it has retry topics too; remove @RetryableTopic");
    refuseIf(
        !(factory instanceof ConcurrentKafkaListenerContainerFactory<?, ?> concurrent
            && concurrent.getConsumerFactory() != null
            && concurrent.getConsumerFactory().getClass() == DefaultKafkaConsumerFactory.class),
        "the original bytes can be kept only with a ConcurrentKafkaListenerContainerFactory over a"
            + " plain DefaultKafkaConsumerFactory");
  }

  @SuppressWarnings("removal") // The older property for a transaction manager still takes effect.
  static void checkListener(
      ListenerMethods listener,
      KafkaListenerEndpoint endpoint,
      AbstractMessageListenerContainer<?, ?> container,
      Map<String, Object> consumerSettings) {
    ContainerProperties properties = container.getContainerProperties();
    refuseIf(
        container.getGroupId() == null,
        "it has no consumer group for retries to return to; give it a groupId");
    refuseIf(
        "true"
            .equalsIgnoreCase(
                String.valueOf(consumerSettings.get(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG))
                    .strip()),
        "enable.auto.commit may commit a record before it is handed over; turn it off");
    refuseIf(
        properties.getKafkaAwareTransactionManager() != null
            || properties.getTransactionManager() != null,
        "a retry cannot join its container's transaction; use @Transactional on the method instead");
    refuseIf(
        listener.take(org.apache.kafka.clients.consumer.Consumer.class),
        "a retry has no Consumer to pass; remove that parameter");
    refuseIf(
        listener.methods().stream()
            .anyMatch(method ->
                AdapterUtils.isAsyncReply(method.getReturnType())
                    || KotlinDetector.isSuspendingFunction(method)),
        "Spring acknowledges an asynchronous failure before it can be handed over; wait for the"
            + " result in the method");
    refuseIf(
        new DirectFieldAccessor(endpoint).getPropertyValue("batchToRecordAdapter") != null,
        "its BatchToRecordAdapter keeps failures to itself; remove the adapter");
  }

  private static void refuseIf(boolean condition, String reason) {
    if (condition) {
      throw new IllegalArgumentException(reason);
    }
  }
}
