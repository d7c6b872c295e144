package dev.reprise.worker.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.client.Reprise;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.internal.consume.Worker;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.link.Clients;
import dev.reprise.worker.internal.listener.HandoverStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.json.JsonMapper;

/** The worker's beans. None is of a Kafka type, so the application's own are left as they are. */
@AutoConfiguration
@EnableConfigurationProperties({WorkerProperties.class, KafkaProperties.class})
public final class WorkerAutoConfiguration {
  @Bean
  Handlers repriseHandlers(WorkerProperties properties) {
    return new Handlers(properties.queues());
  }

  @Bean
  SmartInitializingSingleton repriseHandlerMethods(
      ConfigurableApplicationContext context, Handlers handlers, ObjectProvider<JsonMapper> json) {
    return new AnnotatedBeans(context.getBeanFactory(), handlers, json);
  }

  @Bean
  @Lazy(false)
  ConfiguredHandlers repriseConfiguredHandlers(
      WorkerProperties properties, Environment environment, Handlers handlers, Clients clients) {
    return new ConfiguredHandlers(properties.handlers(), handlers, clients, topics(environment));
  }

  @Bean
  Invoker repriseInvoker(
      WorkerProperties properties,
      ObjectProvider<JsonMapper> json,
      ObjectProvider<ObservationRegistry> observations) {
    // An observation costs more than all else in an attempt, and without a tracer adds nothing.
    boolean observed =
        requireNonNullElse(
            properties.observations(), ClassUtils.isPresent("io.micrometer.tracing.Tracer", null));
    return new Invoker(
        json.getIfUnique(JsonMapper::shared),
        observed
            ? observations.getIfUnique(() -> ObservationRegistry.NOOP)
            : ObservationRegistry.NOOP);
  }

  @Bean
  Clients repriseWorkerClients(
      WorkerProperties properties,
      KafkaProperties kafka,
      ObjectProvider<KafkaConnectionDetails> connection) {
    var application = new ApplicationKafkaSettings(kafka, connection.getIfUnique());
    return new Clients(
        application.consumer(),
        properties.consumer(),
        application.producer(),
        properties.producer());
  }

  /** For submitting jobs. It connects only in an application that uses it. */
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  Reprise reprise(Clients clients, Environment environment) {
    return Reprise.connect(clients.producerSettings(), topics(environment).prefix());
  }

  @Bean
  @ConditionalOnBooleanProperty(name = "reprise.worker.enabled", matchIfMissing = true)
  Worker repriseWorker(
      WorkerProperties properties,
      Environment environment,
      Handlers handlers,
      Clients clients,
      Invoker invoker,
      ObjectProvider<MeterRegistry> meters) {
    return new Worker(
        properties.settings(topics(environment)),
        handlers,
        clients,
        invoker,
        meters.getIfUnique(CompositeMeterRegistry::new));
  }

  private static Topics topics(Environment environment) {
    return new Topics(environment.resolvePlaceholders(Topics.PREFIX_PROPERTY));
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnBooleanProperty(name = "management.health.worker.enabled", matchIfMissing = true)
  static final class WorkerHealth {
    @Bean
    HealthIndicator workerHealthIndicator(
        ObjectProvider<Worker> worker, ObjectProvider<HandoverStatus> listeners) {
      return () ->
          Optional.ofNullable(listeners.getIfAvailable())
              .flatMap(HandoverStatus::problem)
              .or(() -> Optional.ofNullable(worker.getIfAvailable()).flatMap(Worker::problem))
              .map(problem -> Health.down().withDetail("problem", problem))
              .orElseGet(Health::up)
              .build();
    }
  }
}
