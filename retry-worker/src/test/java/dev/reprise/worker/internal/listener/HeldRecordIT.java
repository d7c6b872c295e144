package dev.reprise.worker.internal.listener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.wire.Payload;
import dev.reprise.worker.internal.config.WorkerAutoConfiguration;
import dev.reprise.worker.listener.DurableRetry;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.listener.MessageListenerContainer;

/** A listener whose failed record cannot be handed over as it is. */
@Execution(ExecutionMode.CONCURRENT)
class HeldRecordIT {
  private final AnnotationConfigApplicationContext application =
      new AnnotationConfigApplicationContext();
  private Bridge kafka;

  @ImportAutoConfiguration({
    KafkaAutoConfiguration.class,
    WorkerAutoConfiguration.class,
    ListenerAutoConfiguration.class
  })
  static class Application {
    final List<String> calls = new CopyOnWriteArrayList<>();

    @DurableRetry
    @KafkaListener(id = "held", topics = Shop.P + "held", groupId = Shop.P + "held")
    void on(String value) {
      calls.add(value);
      if (!value.equals("good")) {
        throw new IllegalStateException("out of stock");
      }
    }
  }

  @BeforeEach
  void connect() throws Exception {
    kafka = new Bridge("held");
  }

  @AfterEach
  void stop() {
    application.close();
    kafka.close();
  }

  private void start(String... properties) {
    TestPropertyValues.of(
            "reprise.topic-prefix=" + kafka.prefix,
            "reprise.worker.enabled=false",
            "reprise.worker.producer.max.block.ms=500",
            "spring.kafka.bootstrap-servers=" + TestServers.kafka(),
            "spring.kafka.listener.poll-timeout=200ms",
            "spring.kafka.consumer.auto-offset-reset=earliest")
        .and(properties)
        .applyTo(application);
    application.register(Application.class);
    application.refresh();
  }

  private static Payload record(String value) {
    return new Payload(null, value.getBytes(UTF_8), List.of());
  }

  @Test
  void underAMistypedPrefixTheRecordIsHeldAndHealthSaysWhy() throws Exception {
    kafka.publish("held", record("bad"), record("good"));
    start();

    awaitDown("cannot hand over", kafka.topics.control() + " does not exist", "topic prefix");
    container().stop();
    assertThat(kafka.committed("held")).isZero();
    assertThat(kafka.topicNames()).containsExactly(kafka.name("held"));
    assertThat(health().getStatus()).isEqualTo(Status.UP);

    // As another client would have had the broker create it.
    kafka.create(kafka.topics.jobs());
    container().start();
    eventually(() -> assertThat(calls()).containsExactly("bad", "good", "bad", "good"));
    awaitDown(kafka.topics.control() + " does not exist");
    assertThat(kafka.committed("held")).isZero();

    kafka.create(kafka.topics.control());
    kafka.awaitCommitted("held", 2);
    assertThat(kafka.jobs("held", 1).getFirst().payload()).isEqualTo(record("bad"));
    assertThat(health().getStatus()).isEqualTo(Status.UP);
  }

  @Test
  void aWorkerReportsAMistypedPrefixBeforeAnyRecordFails() {
    start("reprise.worker.enabled=true");

    awaitDown(kafka.topics.control() + " does not exist", "prefix '" + kafka.prefix + "'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void heldOffsetsAreNotCommittedOnceThePartitionIsLost(String protocol) throws Exception {
    kafka.create(kafka.topics.control());
    kafka.publish("held", record("bad"));
    start(
        "spring.kafka.consumer.properties.group.protocol=" + protocol,
        "spring.kafka.consumer.properties.max.poll.interval.ms=2000");
    awaitDown(kafka.topics.jobs() + " does not exist");

    // Once the stalled consumer has been put out of the group, another member gets further.
    kafka.publish("held", record("done elsewhere"), record("good"));
    eventually(() -> kafka.moveTo("held", 2));
    kafka.create(kafka.topics.jobs());

    kafka.awaitCommitted("held", 3);
    assertThat(calls()).containsExactly("bad", "good");
  }

  @ParameterizedTest
  @ValueSource(strings = {"max.message.bytes", "max.decompressed.message.bytes"})
  void aRecordThatTheIntakeTopicRefusesDiesAndThePartitionMovesOn(String limit) throws Exception {
    kafka.create(kafka.topics.control());
    kafka.create(kafka.topics.jobs(), limit, 200_000);
    byte[] large = new byte[300_000];
    new Random(1).nextBytes(large);
    kafka.publish("held", record("bad"), new Payload(null, large, List.of()), record("bad too"));
    start();

    kafka.awaitCommitted("held", 3);
    assertThat(kafka.jobs("held", 3))
        .map(job -> job.origin().offset() + " " + job.failure().name())
        .containsExactlyInAnyOrder(
            "0 java.lang.IllegalStateException",
            "1 too-large",
            "2 java.lang.IllegalStateException");
  }

  @Test
  void aRecordThatIsRefusedForAnotherReasonIsHeldWhole() throws Exception {
    kafka.create(kafka.topics.control());
    kafka.create(kafka.topics.jobs(), "cleanup.policy", "compact");
    kafka.publish("held", record("bad"));
    start();

    awaitDown("InvalidRecordException", "without key");
    assertThat(kafka.committed("held")).isZero();
  }

  private List<String> calls() {
    return application.getBean(Application.class).calls;
  }

  private MessageListenerContainer container() {
    return application.getBean(KafkaListenerEndpointRegistry.class).getListenerContainer("held");
  }

  private Health health() {
    return application.getBean("workerHealthIndicator", HealthIndicator.class).health();
  }

  private void awaitDown(String... cause) {
    eventually(() -> {
      Health health = health();
      assertThat(health.getStatus()).isEqualTo(Status.DOWN);
      assertThat((String) health.getDetails().get("problem")).contains(cause);
    });
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .untilAsserted(assertion);
  }
}
