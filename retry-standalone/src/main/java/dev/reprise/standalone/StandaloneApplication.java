package dev.reprise.standalone;

import dev.reprise.api.ApiConfiguration;
import dev.reprise.scheduler.SchedulerConfiguration;
import dev.reprise.store.StoreConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Import;

/** Scheduler, API and worker in one Spring context. The worker configures itself. */
@EnableAutoConfiguration
@Import({SchedulerConfiguration.class, ApiConfiguration.class})
public final class StandaloneApplication {
  private StandaloneApplication() {}

  /** The application with its defaults, on loopback, and not yet told of any server. */
  public static SpringApplicationBuilder builder() {
    return new SpringApplicationBuilder(StandaloneApplication.class)
        .logStartupInfo(false)
        .properties(
            "spring.application.name=reprise",
            "spring.main.banner-mode=off",
            // An application.yml in the working folder belongs to some other program.
            "spring.config.location=optional:classpath:/",
            "server.address=127.0.0.1",
            "management.endpoints.web.exposure.include=health,prometheus",
            "management.endpoint.health.probes.enabled=true",
            "management.endpoint.health.group.readiness.include=readinessState,store,kafka,consumers,worker",
            "logging.level.root=warn",
            "logging.level.dev.reprise=info",
            // Kafka logs an error whenever a poll is ended for its size.
            "logging.level.org.apache.kafka.clients.consumer.internals.CompletedFetch=off",
            // After a quick start the embedded controller may ask to register before it is active.
            "logging.level.kafka.server.ControllerApis=off",
            // These log every attempt to reconnect. Reprise reports an outage itself.
            "logging.level.kafka=error",
            "logging.level.state.change.logger=error",
            "logging.level.org.apache.kafka=error")
        .properties(StoreConfiguration.QUIET_LOGGERS);
  }
}
