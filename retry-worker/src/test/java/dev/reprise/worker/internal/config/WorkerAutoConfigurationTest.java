package dev.reprise.worker.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.worker.Handlers;
import dev.reprise.worker.internal.consume.Worker;
import java.io.IOException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ClassPathResource;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;

class WorkerAutoConfigurationTest {
  private final ApplicationContextRunner application =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(WorkerAutoConfiguration.class))
          .withPropertyValues("reprise.worker.enabled=false");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          concurency=5                                         | concurency
          concurrency=0                                        | must be from 1
          queues=a b                                           | must be 1 to 100 characters
          handlers.a.http.uri=http://localhost                 | http.uri
          handlers.a.queue=q                                   | exactly one of http, command and kafka
          handlers.a.http.url=http://localhost/${NO_SUCH_VAR}  | ${NO_SUCH_VAR} is not set
          handlers.a.http.method=GET                           | handlers.a: http.url
          handlers.a.command.run=echo hello                    | is not an executable file
          handlers.a.kafka.topic=reprise.outcomes              | is not a topic that jobs may go to
          """)
  void aBadSettingStopsStartUpAndIsNamed(String setting, String message) {
    application
        .withPropertyValues("reprise.worker." + setting)
        .run(context -> assertThat(context).getFailure().hasStackTraceContaining(message));
  }

  @Test
  void configuredHandlersServeTheConfiguredQueuesOrTheirOwn() {
    application
        .withPropertyValues(
            "reprise.worker.queues=Billing, mail",
            "reprise.worker.handlers.fetch_FTP.http.url=http://127.0.0.1/",
            "reprise.worker.handlers.resend.kafka.topic=orders",
            "reprise.worker.handlers.resend.queue=other")
        .run(context -> {
          var routes = context.getBean(Handlers.class).seal();
          assertThat(routes).containsOnlyKeys("billing", "mail", "other");
          assertThat(routes.get("mail")).containsOnlyKeys("fetch_FTP");
          assertThat(routes.get("other")).containsOnlyKeys("resend");
        });
  }

  @Test
  void leavesTheApplicationsKafkaBeansAlone() {
    application
        .withConfiguration(AutoConfigurations.of(KafkaAutoConfiguration.class))
        .run(context -> {
          assertThat(context)
              .hasSingleBean(KafkaTemplate.class)
              .hasSingleBean(ConsumerFactory.class);
          assertThat(
                  context
                      .getBean(ProducerFactory.class)
                      .getConfigurationProperties()
                      .get("value.serializer"))
              .isEqualTo(StringSerializer.class);
        });
  }

  @Test
  void withNoHandlersAndNoActuatorItStartsAndDoesNothing() {
    application
        .withClassLoader(new FilteredClassLoader(HealthIndicator.class))
        .withPropertyValues("reprise.worker.enabled=true")
        .run(context -> {
          assertThat(context).doesNotHaveBean("workerHealthIndicator");
          assertThat(context.getBean(Worker.class).isRunning()).isFalse();
        });
  }

  @Test
  void propertiesAreDescribedForEditors() throws IOException {
    assertThat(
            new ClassPathResource("META-INF/spring-configuration-metadata.json")
                .getContentAsString(UTF_8))
        .contains("reprise.worker.drain-timeout", "How long shutdown waits");
  }
}
