package dev.reprise.worker.internal.listener;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.worker.Handlers;
import dev.reprise.worker.internal.config.WorkerAutoConfiguration;
import dev.reprise.worker.listener.DurableRetry;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.ConsumerFactory;

/** No container starts here, so no broker is needed. */
class StartUpTest {
  private final ApplicationContextRunner application =
      new ApplicationContextRunner()
          .withConfiguration(
              AutoConfigurations.of(
                  KafkaAutoConfiguration.class,
                  WorkerAutoConfiguration.class,
                  ListenerAutoConfiguration.class))
          .withPropertyValues(
              "reprise.worker.enabled=false",
              "spring.kafka.admin.auto-create=false",
              "spring.kafka.listener.auto-startup=false",
              "spring.kafka.consumer.group-id=shop");

  static class Mixed {
    @KafkaListener(topics = {"orders", "refunds"})
    void plain(String value) {}

    @KafkaListener(topicPattern = "eu-.*")
    @DurableRetry(queue = "Europe", type = "any")
    void pattern(String value) {}

    @KafkaListener(topics = "clicks")
    @DurableRetry(enabled = false)
    void leftOut(String value) {}
  }

  static class RetryTopics {
    @RetryableTopic(autoCreateTopics = "false")
    @KafkaListener(topics = "old")
    void on(String value) {}
  }

  @DurableRetry
  static class Both extends RetryTopics {}

  @DurableRetry
  static class Fine {
    @KafkaListener(topics = "a")
    void on(String value) {}
  }

  static class Twice extends Fine {
    @KafkaListener(topics = "a")
    void also(String value) {}
  }

  @DurableRetry
  static class Async {
    @KafkaListener(topics = "a")
    CompletableFuture<String> on(String value) {
      return CompletableFuture.completedFuture(value);
    }
  }

  @DurableRetry
  static class Seeking {
    @KafkaListener(topics = "a")
    void on(String value, org.apache.kafka.clients.consumer.Consumer<?, ?> consumer) {}
  }

  static class NoListener {
    @DurableRetry
    void on(String value) {}
  }

  @Test
  void thePropertyCoversEveryListenerThatHasNoOtherPlan() {
    application
        .withBean(Mixed.class)
        .withBean(RetryTopics.class)
        .withPropertyValues("reprise.listener.all=true")
        .run(context -> {
          var queues = context.getBean(Handlers.class).seal();
          assertThat(queues).containsOnlyKeys("shop", "europe");
          assertThat(queues.get("shop")).containsOnlyKeys("orders", "refunds");
          assertThat(queues.get("europe")).containsOnlyKeys("any");
          assertThat(
                  context
                      .getBean(ConcurrentKafkaListenerContainerFactory.class)
                      .getConsumerFactory())
              .isSameAs(context.getBean(ConsumerFactory.class));
        });
  }

  @Test
  void withoutThePropertyOnlyAnnotatedListenersChange() {
    application
        .withBean(Mixed.class)
        .run(context ->
            assertThat(context.getBean(Handlers.class).seal()).containsOnlyKeys("europe"));
  }

  @ParameterizedTest
  @CsvSource({
    "Both, , remove @RetryableTopic",
    "Twice, , takes the type a in queue shop too",
    "Async, , wait for the result in the method",
    "Seeking, , no Consumer to pass",
    "NoListener, , has no effect",
    "Fine, spring.kafka.consumer.enable-auto-commit=true, turn it off",
    "Fine, spring.kafka.producer.transaction-id-prefix=tx, cannot join its container's transaction",
    "Fine, reprise.listener.backoff=10, Fine.on cannot have durable retries: backoff:",
    "Fine, reprise.listener.retries=3, reprise.listener.retries"
  })
  void whatCannotWorkIsRefusedWithItsReason(String listener, String property, String reason)
      throws ClassNotFoundException {
    application
        .withBean(Class.forName(StartUpTest.class.getName() + "$" + listener))
        .withPropertyValues(requireNonNullElse(property, "none="))
        .run(context -> assertThat(context).getFailure().hasStackTraceContaining(reason));
  }
}
