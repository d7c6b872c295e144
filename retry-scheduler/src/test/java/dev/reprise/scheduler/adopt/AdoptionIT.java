package dev.reprise.scheduler.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.internal.deadletter.DeadLetter;
import dev.reprise.internal.deadletter.Resend;
import dev.reprise.scheduler.SchedulerApplication;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.Schema;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.replay.Edit;
import dev.reprise.store.replay.Replays;
import dev.reprise.store.replay.TopicReaders;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
class AdoptionIT {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Payload ORDER =
      new Payload(
          "k".getBytes(UTF_8), "order 7".getBytes(UTF_8), List.of(Header.of("tenant", "acme")));

  /** A job as it was stored, with the error that it died of and its first attempt's trace. */
  private record Adopted(
      long serial,
      String state,
      @Nullable String reason,
      @Nullable Long parent,
      @Nullable String error,
      @Nullable String message,
      @Nullable String trace) {}

  private final String app = TestServers.uniqueName() + "-";
  private final Admin admin = Admin.create(Frameworks.client());
  private final Producer<byte[], byte[]> producer =
      new KafkaProducer<>(
          Frameworks.client(), new ByteArraySerializer(), new ByteArraySerializer());
  private final ConfigurableApplicationContext scheduler;

  AdoptionIT() throws Exception {
    List<String> topics =
        new ArrayList<>(List.of(app + "retried-retry", app + "share", "dlq." + app + "share"));
    for (String name :
        List.of(
            "recovered",
            "retried",
            "streams",
            "connect",
            "unknown",
            "pointers",
            "large",
            "retrying",
            "loop",
            "nopolicy")) {
      topics.addAll(List.of(app + name, app + name + "-dlt"));
    }
    admin
        .createTopics(topics.stream().map(name -> new NewTopic(name, 1, (short) 1)).toList())
        .all()
        .get();
    Map<String, Object> properties = TestServers.kafkaProperties();
    properties.putAll(TestServers.newDatabase().springProperties());
    properties.put("reprise.adopt[0].pattern", app + "(retrying|loop)-dlt");
    properties.put("reprise.adopt[0].retry.backoff", "1h");
    properties.put("reprise.adopt[1].topic", app + "nopolicy-dlt");
    properties.put("reprise.adopt[1].policy", "absent");
    properties.put("reprise.adopt[2].pattern", app + ".*-dlt|dlq\\." + app + ".*");
    properties.put("reprise.adopt[2].queue", "orders");
    properties.put("reprise.adopt[2].type", "resend");
    scheduler =
        new SpringApplicationBuilder(SchedulerApplication.class)
            .web(WebApplicationType.NONE)
            .properties(properties)
            .run();
    await().atMost(PATIENCE).until(() -> scheduler.getBean(Schema.class).problem().isEmpty());
  }

  @AfterAll
  void stop() {
    scheduler.close();
    producer.close();
    admin.close();
  }

  @Test
  @SuppressWarnings("try")
  void bothFormsOfSpringKafkaAreDecoded() throws Exception {
    send("recovered", ORDER);
    send("retried", ORDER);
    try (var ignored = Frameworks.spring(app + "recovered", app + "retried")) {
      for (String topic : List.of(app + "recovered", app + "retried")) {
        Adopted job = assertDeadOrderFrom(topic, topic + "-dlt");
        assertThat(job.error()).isEqualTo("java.lang.IllegalStateException");
        assertThat(job.message()).isEqualTo("no stock for order 7");
        assertThat(job.trace()).contains("Frameworks$Listeners.recovered");
        assertThat(origin(job).group()).startsWith(topic + "-app");
        await()
            .atMost(Duration.ofSeconds(60))
            .untilAsserted(() ->
                assertThat(
                        scheduler.getBean(TopicReaders.class).ask(List.of(topic, app + "unknown")))
                    .isEqualTo(Map.of(topic, List.of(topic + "-app"), app + "unknown", List.of())));
      }
    }
  }

  @Test
  @SuppressWarnings("try")
  void kafkaStreamsIsDecoded(@TempDir Path state) throws Exception {
    send("streams", ORDER);
    try (var ignored = Frameworks.streams(app + "streams", state)) {
      Adopted job = assertDeadOrderFrom(app + "streams", app + "streams-dlt");
      assertThat(job.error()).isEqualTo("java.lang.IllegalStateException");
      assertThat(job.message()).isEqualTo("no stock for order 7");
      assertThat(job.trace()).contains("Frameworks.lambda$streams");
    }
  }

  @Test
  @SuppressWarnings("try")
  void kafkaConnectIsDecoded(@TempDir Path state) throws Exception {
    send("connect", ORDER);
    try (var ignored = JsonSink.run(app + "connect", state)) {
      Adopted job = assertDeadOrderFrom(app + "connect", app + "connect-dlt");
      assertThat(job.error()).isEqualTo("org.apache.kafka.connect.errors.DataException");
      assertThat(job.message()).contains("serialization error");
      assertThat(job.trace()).contains("JsonConverter.toConnectData");
      assertThat(origin(job).group()).isEqualTo("connect-" + app + "connect");
    }
  }

  @Test
  void aShareGroupsRecordIsReadFromItsSource() throws Exception {
    String topic = app + "share";
    send("share", ORDER);
    Frameworks.rejectInShareGroup(admin, topic);
    Adopted job = assertDeadOrderFrom(topic, "dlq." + topic);
    assertThat(origin(job).group()).isEqualTo(topic + "-app");
    assertThat(job.message()).isNotBlank();
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(() ->
            assertThat(scheduler.getBean(TopicReaders.class).ask(List.of(topic)))
                .containsEntry(topic, List.of(topic + "-app")));
  }

  @Test
  void aPointerToNothingIsKeptAndNotReplayedAsATombstone() throws Exception {
    send("pointers", ORDER);
    send("pointers", ORDER);
    admin
        .deleteRecords(
            Map.of(new TopicPartition(app + "pointers", 0), RecordsToDelete.beforeOffset(1)))
        .all()
        .get();
    for (String place :
        List.of("pointers 0 0", "pointers 0 99", "pointers 7 0", "absent 0 0", "pointers 0 1")) {
      send("pointers-dlt", pointer(place));
    }
    List<Adopted> jobs = adopted(app + "pointers-dlt", 5);
    assertThat(jobs.subList(0, 4))
        .extracting(Adopted::error)
        .containsOnly(DeadLetter.VALUE_MISSING);
    assertThat(payload(jobs.get(4)).value()).isEqualTo(ORDER.value());
    Replays replays = scheduler.getBean(Replays.class);
    assertThatThrownBy(() ->
            scheduler
                .getBean(dev.reprise.store.Database.class)
                .write(now -> replays.replay(jobs.get(0).serial(), Edit.NONE, queue -> true, now)))
        .hasMessageContaining("replay it with one");
  }

  @Test
  void largeSourcesAreReadInTurnsAndOneTooLargeIsKeptAsItsPlace() throws Exception {
    List<Integer> megabytes = List.of(9, 9, 21, 9);
    Map<String, Object> settings = new HashMap<>(Frameworks.client());
    settings.putAll(Map.of("compression.type", "zstd", "max.request.size", 30 << 20));
    var bytes = new ByteArraySerializer();
    try (var compressing = new KafkaProducer<>(settings, bytes, bytes)) {
      for (int size : megabytes) {
        compressing.send(new ProducerRecord<>(app + "large", new byte[size << 20])).get();
      }
      for (int offset = 0; offset < megabytes.size(); offset++) {
        var _ = compressing.send(pointer("large 0 " + offset).toRecord(app + "large-dlt", 0));
      }
      compressing.send(new ProducerRecord<>(app + "large-dlt", new byte[21 << 20])).get();
    }

    assertThat(adopted(app + "large-dlt", 3))
        .allMatch(job -> payload(job).value().length == 9 << 20);
    JdbcClient.StatementSpec tooLarge =
        scheduler
            .getBean(JdbcClient.class)
            .sql("select error_message from dead where reason = 'too-large' order by 1");
    assertThat(
            await()
                .atMost(PATIENCE)
                .until(() -> tooLarge.query(String.class).list(), messages -> messages.size() == 2))
        .satisfiesExactly(
            source -> assertThat(source).contains("offset 2 of " + app + "large-0"),
            letter -> assertThat(letter).contains("offset 4 of " + app + "large-dlt-0"));

    var origins =
        IntStream.range(0, 4)
            .mapToObj(i -> new Origin(app + "large", 0, (long) i, null, null))
            .toList();
    var reading = new Sources(scheduler.getBean(KafkaClients.class)).read(origins);
    assertThat(reading.found()).containsOnlyKeys(origins.subList(0, 2));
    assertThat(reading.postponed()).hasSameElementsAs(origins.subList(2, 4));
  }

  /** A share group's dead letter for a topic, a partition and an offset, with spaces between. */
  private Payload pointer(String place) {
    String[] parts = place.split(" ", -1);
    return new Payload(
        null,
        null,
        List.of(
            Header.of("__dlq.errors.topic", app + parts[0]),
            Header.of("__dlq.errors.partition", parts[1]),
            Header.of("__dlq.errors.offset", parts[2])));
  }

  @Test
  void anUnknownFormatIsKeptWhole() throws Exception {
    var record =
        new Payload(
            null,
            new byte[] {0, -1},
            List.of(Header.of("reprise-queue", "other"), new Header("x", null)));
    send("unknown-dlt", record);
    Adopted job = adopted(app + "unknown-dlt", 1).get(0);
    assertThat(job.error()).isEqualTo("unknown-format");
    assertThat(payload(job)).isEqualTo(record);
    assertThat(stored(job).lane().queue()).isEqualTo("orders");
  }

  @Test
  void recordsStartRetryingOnlyWithAPolicyThatExists() throws Exception {
    send("retrying-dlt", ORDER);
    send("nopolicy-dlt", ORDER);
    assertThat(adopted(app + "retrying-dlt", 1).get(0).state()).isEqualTo("waiting");
    assertThat(adopted(app + "nopolicy-dlt", 1).get(0).reason()).isEqualTo("adopted");
  }

  @Test
  void aRecordThatComesBackIsLinkedUntilItsLoopIsCapped() throws Exception {
    send("loop-dlt", ORDER);
    for (int resends = 1; resends <= 3; resends++) {
      Adopted earlier = adopted(app + "loop-dlt", resends).get(resends - 1);
      assertThat(earlier.state()).isEqualTo("waiting");
      send("loop-dlt", Resend.prepare(payload(earlier), "default", stored(earlier).id()));
      assertThat(adopted(app + "loop-dlt", resends + 1).get(resends).parent())
          .isEqualTo(earlier.serial());
    }
    assertThat(adopted(app + "loop-dlt", 4).get(3).error()).isEqualTo("resend-limit");
  }

  private Adopted assertDeadOrderFrom(String source, String deadLetters) {
    Adopted job = adopted(deadLetters, 1).get(0);
    assertThat(job.reason()).isEqualTo("adopted");
    assertThat(stored(job).lane().type()).isEqualTo("resend");
    assertThat(origin(job))
        .extracting(Origin::topic, Origin::partition, Origin::offset)
        .containsExactly(source, 0, 0L);
    Payload resent = Resend.prepare(payload(job), "orders", "id");
    assertThat(resent).isEqualTo(Resend.prepare(ORDER, "orders", "id"));
    return job;
  }

  private void send(String topic, Payload record) throws Exception {
    producer.send(record.toRecord(app + topic, 0)).get();
  }

  private List<Adopted> adopted(String topic, int count) {
    String query =
        """
        select s.serial, s.state, s.reason, j.parent, d.error_name as error,
               d.error_message as message, t.text as trace
        from job_state s join job j using (serial) left join dead d using (serial)
             left join attempt a using (serial) left join stack_trace t on t.id = a.trace
        where ? = any(j.tags) order by serial
        """;
    JdbcClient jdbc = scheduler.getBean(JdbcClient.class);
    return await()
        .atMost(PATIENCE)
        .until(
            () -> jdbc.sql(query).param(topic).query(Adopted.class).list(),
            jobs -> jobs.size() == count);
  }

  private Job stored(Adopted job) {
    return requireNonNull(
        scheduler
            .getBean(Jobs.class)
            .load(List.of(job.serial()), Integer.MAX_VALUE)
            .get(job.serial()));
  }

  private Payload payload(Adopted job) {
    return requireNonNull(stored(job).payload());
  }

  private Origin origin(Adopted job) {
    return requireNonNull(stored(job).origin());
  }
}
