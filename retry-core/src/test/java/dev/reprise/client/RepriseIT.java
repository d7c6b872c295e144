package dev.reprise.client;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.internal.producer.RecordSizes;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.retrier.HandOff;
import dev.reprise.retrier.HandOffException;
import dev.reprise.retrier.Retrier;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Topics;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RepriseIT {
  private static final Topics TOPICS = new Topics(TestServers.uniqueName());
  private static final Retrier RETRIER =
      Retrier.of(
          RetryPolicy.builder()
              .backoff(Backoff.parse("steps(2x1ms, 1m)"))
              .deadline(ofMinutes(10))
              .build());

  private static Admin admin;
  private static Reprise reprise;
  private static KafkaConsumer<byte[], byte[]> intake;

  @BeforeAll
  static void connect() throws Exception {
    Map<String, Object> kafka = Map.of("bootstrap.servers", TestServers.kafka());
    admin = Admin.create(kafka);
    admin.createTopics(List.of(jobsTopic(TOPICS))).all().get();
    intake = new KafkaConsumer<>(kafka, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    intake.assign(List.of(new TopicPartition(TOPICS.jobs(), 0)));
    intake.seekToBeginning(intake.assignment());

    // An application's own settings, which must not weaken the acknowledgement.
    var properties = new Properties();
    properties.putAll(kafka);
    properties.putAll(Map.of("acks", "0", "transactional.id", "app", "value.serializer", "a.Json"));
    properties.put("max.request.size", "30000000");
    reprise = Reprise.connect(properties, TOPICS.prefix());
  }

  @AfterAll
  static void close() {
    reprise.close();
    admin.close();
    intake.close(CloseOptions.timeout(Duration.ZERO));
  }

  private static NewTopic jobsTopic(Topics topics) {
    return new NewTopic(topics.jobs(), 1, (short) 1)
        .configs(Map.of("max.message.bytes", Integer.toString(RecordSizes.JOB)));
  }

  private static JobRequest nextJob() {
    var records = intake.poll(ofSeconds(30));
    assertThat(records).hasSize(1);
    return JobRequest.read(Payload.of(records.iterator().next()));
  }

  @Test
  void anAcknowledgedJobIsOnTheTopicByteForByte() {
    FailedJob job =
        FailedJob.of("billing", "charge", new byte[] {0, -1})
            .id("order/42")
            .header("twice", (byte[]) null)
            .header("twice", "")
            .policy(RETRIER.policy())
            .cause(new IOException("refused"));

    reprise.submit(job).join();

    assertThat(nextJob()).isEqualTo(job.toRequest());
  }

  @Test
  void aValueOf16MegabytesFitsWithItsStackTrace() {
    byte[] value = new byte[16 << 20];
    new Random(1).nextBytes(value);
    FailedJob job = FailedJob.of("q", "t", value).cause(new IOException("x".repeat(100_000)));

    try (Reprise defaults = Reprise.connect(TestServers.kafka(), TOPICS.prefix())) {
      defaults.submit(job).join();
    }

    assertThat(nextJob()).isEqualTo(job.toRequest());
  }

  private static Reprise impatient(Topics topics) {
    return Reprise.connect(
        Map.of(
            "bootstrap.servers", TestServers.kafka(),
            "max.block.ms", 1000,
            "metadata.max.age.ms", 50),
        topics.prefix());
  }

  @Test
  void aJobBeforeTheFirstSchedulerFailsWithTheCauseAndCreatesNoTopic() throws Exception {
    var topics = new Topics(TestServers.uniqueName());
    FailedJob job = FailedJob.of("q", "t", "early");
    try (Reprise early = impatient(topics)) {
      awaitRefusal(early, topics);
      assertThat(admin.listTopics().names().get()).doesNotContain(topics.jobs());

      admin.createTopics(List.of(jobsTopic(topics))).all().get();
      await()
          .atMost(ofSeconds(30))
          .ignoreExceptions()
          .untilAsserted(() -> early.submit(job).join());
    }
  }

  @Test
  void aDeletedTopicIsNotBroughtBack() throws Exception {
    var topics = new Topics(TestServers.uniqueName());
    admin.createTopics(List.of(jobsTopic(topics))).all().get();
    try (Reprise client = impatient(topics)) {
      FailedJob job = FailedJob.of("q", "t", "");
      await()
          .atMost(ofSeconds(30))
          .ignoreExceptions()
          .untilAsserted(() -> client.submit(job).join());

      admin.deleteTopics(List.of(topics.jobs())).all().get();

      // Meanwhile the producer refreshes its metadata many times.
      await()
          .during(ofSeconds(1))
          .atMost(ofSeconds(20))
          .until(() -> !admin.listTopics().names().get().contains(topics.jobs()));
      awaitRefusal(client, topics);
    }
  }

  /** On a busy machine, a first send may time out before the broker has answered at all. */
  private static void awaitRefusal(Reprise client, Topics topics) {
    await()
        .atMost(ofSeconds(20))
        .untilAsserted(() ->
            assertThatThrownBy(client.submit(FailedJob.of("q", "t", ""))::join)
                .hasCauseInstanceOf(TimeoutException.class)
                .hasMessageContaining(topics.jobs() + " does not exist")
                .hasMessageContaining("topic prefix"));
  }

  /** Notes the cluster's id, as monitoring interceptors do. */
  public static final class ClusterWatcher
      implements ProducerInterceptor<byte[], byte[]>, ClusterResourceListener {
    static final CompletableFuture<String> CLUSTER = new CompletableFuture<>();

    @Override
    public void onUpdate(ClusterResource cluster) {
      CLUSTER.complete(cluster.clusterId());
    }

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
      return record;
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @Test
  void interceptorsStillHearOfTheCluster() throws Exception {
    var settings =
        Map.of(
            "bootstrap.servers", TestServers.kafka(),
            "interceptor.classes", ClusterWatcher.class.getName());
    try (Reprise _ = Reprise.connect(settings)) {
      assertThat(ClusterWatcher.CLUSTER.get()).isEqualTo(admin.describeCluster().clusterId().get());
    }
  }

  @Test
  void aJobThatKafkaRefusesFailsItsFuture() {
    assertThatThrownBy(reprise.submit(FailedJob.of("q", "t", new byte[18 << 20]))::join)
        .hasCauseInstanceOf(RecordTooLargeException.class);
  }

  @Test
  void aUsersHeaderCannotSteerTheJob() {
    assertThatThrownBy(
            () -> reprise.submit(FailedJob.of("q", "t", "").header("Reprise-Queue", "x")))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining("reserved");
  }

  @Test
  void aLongWaitIsHandedOffWithTheAttemptsAndTheDeadline() throws IOException {
    Instant start = Instant.parse("2030-01-01T00:00:00Z");
    HandOff handOff = RETRIER.toBuilder().clock(() -> start).build().handOff(reprise, ofSeconds(1));

    var result = handOff.call(RepriseIT::refuse, () -> FailedJob.of("q", "t", "work"));

    assertThat(result).isEqualTo(new HandOff.HandedOff<>(3, ofMinutes(1)));
    JobRequest job = nextJob();
    assertThat(job.attemptsMade()).isEqualTo(3);
    assertThat(job.notBefore()).hasToString("1m");
    assertThat(job.policy().deadline()).isEqualTo("2030-01-01T00:10:00Z");
    assertThat(job.policy().maxAttempts()).isEqualTo("4");
    assertThat(job.failure().stackTrace()).contains("RepriseIT.refuse");
  }

  @Test
  void anAsyncCallIsHandedOffToo() {
    HandOff handOff = RETRIER.handOff(reprise, Duration.ZERO);

    var result = handOff.callAsync(RepriseIT::refuse, () -> FailedJob.of("q", "t", "work"));

    assertThat(result.join()).isEqualTo(new HandOff.HandedOff<>(1, Duration.ofMillis(1)));
    assertThat(nextJob().attemptsMade()).isEqualTo(1);
  }

  @Test
  void aFailedHandOffLeavesTheWorkWithTheCaller() {
    HandOff handOff = RETRIER.handOff(reprise, Duration.ZERO);

    assertThatThrownBy(
            () -> handOff.call(RepriseIT::refuse, () -> FailedJob.of("q", "t", new byte[18 << 20])))
        .isInstanceOf(HandOffException.class)
        .hasCauseInstanceOf(RecordTooLargeException.class)
        .hasSuppressedException(new IOException("refused"));
  }

  private static CompletableFuture<String> refuse() throws IOException {
    throw new IOException("refused");
  }
}
