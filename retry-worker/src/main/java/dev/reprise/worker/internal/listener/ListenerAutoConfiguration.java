package dev.reprise.worker.internal.listener;

import static org.springframework.kafka.config.KafkaListenerConfigUtils.KAFKA_LISTENER_ENDPOINT_REGISTRY_BEAN_NAME;

import dev.reprise.client.Reprise;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.listener.DurableRetry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;

/** Makes {@link DurableRetry} and {@code reprise.listener.all} work. */
@AutoConfiguration
@EnableConfigurationProperties(ListenerProperties.class)
public class ListenerAutoConfiguration {
  /** The registry is the one place that sees each listener together with its factory. */
  @Bean
  static BeanFactoryPostProcessor repriseListenerRegistry() {
    return beans -> {
      if (beans.containsBeanDefinition(KAFKA_LISTENER_ENDPOINT_REGISTRY_BEAN_NAME)) {
        BeanDefinition registry =
            beans.getBeanDefinition(KAFKA_LISTENER_ENDPOINT_REGISTRY_BEAN_NAME);
        if (KafkaListenerEndpointRegistry.class.getName().equals(registry.getBeanClassName())) {
          registry.setBeanClassName(DurableRegistry.class.getName());
        }
      }
    };
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static UnusedAnnotations repriseUnusedAnnotations() {
    return new UnusedAnnotations();
  }

  @Bean
  HandoverStatus repriseHandoverStatus() {
    return new HandoverStatus();
  }

  @Bean
  DurableListeners repriseDurableListeners(
      ListenerProperties defaults,
      Environment environment,
      UnusedAnnotations unused,
      Handlers handlers,
      ObjectProvider<Reprise> reprise,
      HandoverStatus status,
      ObjectProvider<ObservationRegistry> observations) {
    return new DurableListeners(
        new ListenerOptions(defaults, environment, unused),
        handlers,
        () -> new PendingJobs(reprise.getObject(), status),
        new TraceContext(observations.getIfUnique(() -> ObservationRegistry.NOOP)));
  }
}
