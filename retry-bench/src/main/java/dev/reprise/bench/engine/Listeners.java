package dev.reprise.bench.engine;

import dev.reprise.embedded.Waits;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;

/** Spring's listener containers. */
final class Listeners {
  private Listeners() {}

  /** A rebalance within a round would repeat some of its records. */
  static void awaitPartitions(ApplicationContext context) {
    var registry = context.getBean(KafkaListenerEndpointRegistry.class);
    Waits.until(
        "every consumer to have a partition",
        () ->
            registry.getListenerContainers().stream()
                .flatMap(
                    c -> ((ConcurrentMessageListenerContainer<?, ?>) c).getContainers().stream())
                .map(consumer -> consumer.getAssignedPartitions())
                .allMatch(assigned -> assigned != null && !assigned.isEmpty()));
  }
}
