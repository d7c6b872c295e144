package dev.reprise.worker.internal.listener;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.kafka.config.KafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpoint;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Spring's registry of listeners, which lets {@link DurableListeners} see each new container. */
final class DurableRegistry extends KafkaListenerEndpointRegistry {
  private final ObjectProvider<DurableListeners> listeners;

  DurableRegistry(ObjectProvider<DurableListeners> listeners) {
    this.listeners = listeners;
  }

  @Override
  protected MessageListenerContainer createListenerContainer(
      KafkaListenerEndpoint endpoint, KafkaListenerContainerFactory<?> factory) {
    return listeners
        .getObject()
        .create(endpoint, factory, () -> super.createListenerContainer(endpoint, factory));
  }
}
