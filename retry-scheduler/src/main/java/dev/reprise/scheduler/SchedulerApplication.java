package dev.reprise.scheduler;

import dev.reprise.config.KnownKeys;
import dev.reprise.store.StoreConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Import;

/** The scheduler as a service of its own. */
@EnableAutoConfiguration
@Import(SchedulerConfiguration.class)
public final class SchedulerApplication {
  private SchedulerApplication() {}

  public static void main(String[] arguments) {
    new SpringApplicationBuilder(SchedulerApplication.class)
        .initializers(KnownKeys::checkService)
        .properties(
            "spring.application.name=reprise-scheduler",
            "server.port=8081",
            "management.endpoints.web.exposure.include=health,prometheus",
            "management.endpoint.health.probes.enabled=true",
            "management.endpoint.health.show-details=always",
            "management.endpoint.health.group.readiness.include=readinessState,store,kafka,consumers",
            // Kafka logs an error whenever a poll is ended for its size.
            "logging.level.org.apache.kafka.clients.consumer.internals.CompletedFetch=off",
            // These log every attempt to reconnect. The scheduler reports an outage itself.
            "logging.level.org.apache.kafka=error")
        .properties(StoreConfiguration.QUIET_LOGGERS)
        .run(arguments);
  }
}
