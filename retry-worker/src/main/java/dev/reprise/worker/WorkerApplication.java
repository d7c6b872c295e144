package dev.reprise.worker;

import dev.reprise.config.KnownKeys;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** The worker as a service, with the handlers that its configuration describes. */
@EnableAutoConfiguration
public final class WorkerApplication {
  private WorkerApplication() {}

  public static void main(String[] arguments) {
    new SpringApplicationBuilder(WorkerApplication.class)
        .initializers(KnownKeys::checkService)
        .properties(
            "spring.application.name=reprise-worker",
            "spring.main.banner-mode=off",
            "server.port=8082",
            "management.endpoints.web.exposure.include=health,prometheus",
            "management.endpoint.health.probes.enabled=true",
            "management.endpoint.health.group.readiness.include=readinessState,worker",
            "management.endpoint.health.group.readiness.show-details=always",
            // Kafka logs an error whenever a poll is ended for its size.
            "logging.level.org.apache.kafka.clients.consumer.internals.CompletedFetch=off",
            // The worker reports an outage in a few lines; Kafka's clients would in thousands.
            "logging.level.org.apache.kafka=error")
        .run(arguments);
  }
}
