package dev.reprise.worker.internal.resend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.TestServers;
import dev.reprise.internal.deadletter.Resend;
import dev.reprise.policy.Failure;
import dev.reprise.policy.Failure.Verdict;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.worker.Direct;
import dev.reprise.worker.StandIn;
import dev.reprise.worker.TestJob;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import dev.reprise.worker.internal.link.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class ResendHandlerIT {
  private static StandIn kafka;
  private static String orders;

  @BeforeAll
  static void start() {
    kafka = new StandIn();
    orders = kafka.topics.prefix() + "-orders";
    kafka.create(List.of(orders, orders + "-copy"), 3);
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  @Test
  void keepsTheKeyTheValueAndTheUsersHeadersAndAddsItsMark() {
    TestJob job =
        from(orders + "-copy", 0).id("o/1").key("k").value("v").header("h", "1").header("h", null);

    Result result =
        run(
            new ResendSettings(orders + "-copy", List.of()),
            job.header("kafka_dlt-original-topic", "x"));

    assertThat(result.bytes()).asString(UTF_8).isEqualTo(orders + "-copy-0@0");
    try (var reader = kafka.reader(orders + "-copy")) {
      var records =
          StandIn.eventually()
              .until(() -> reader.poll(Duration.ofMillis(100)), polled -> !polled.isEmpty());
      List<Header> headers =
          List.of(
              Header.of("h", "1"),
              new Header("h", null),
              Header.of(Resend.HEADER, "1 default o/1"));
      assertThat(Payload.of(records.iterator().next()))
          .isEqualTo(new Payload("k".getBytes(UTF_8), "v".getBytes(UTF_8), headers));
    }
  }

  @Test
  void usesTheOriginalPartitionOnlyWhereItExists() {
    var back = new ResendSettings(null, List.of("*-orders"));

    assertThat(run(back, from(orders, 2)).bytes()).asString(UTF_8).startsWith(orders + "-2@");
    assertThat(run(back, from(orders, 7)).bytes()).asString(UTF_8).matches(orders + "-[012]@\\d+");
  }

  @Test
  void refusesOriginsOutsideItsListAndTheServicesOwnTopics() {
    var some = new ResendSettings(null, List.of("payments"));
    var all = new ResendSettings(null, List.of("*"));

    assertThat(run(some, from(orders, 0)).failure().name()).isEqualTo("origin-not-allowed");
    assertThat(run(all, from(kafka.topics.outcomes(), 0)).failure().name())
        .isEqualTo("origin-not-allowed");
    assertThat(run(all, TestJob.of("resend")).failure().name()).isEqualTo("no-origin");
  }

  @Test
  void aMissingTopicFailsAndIsNotCreated() {
    Result result = run(new ResendSettings(orders + "-typo", List.of()), TestJob.of("resend"));

    assertThat(result.failure().name()).isEqualTo("unknown-topic");
    assertThat(StandIn.join(kafka.admin.listTopics().names())).doesNotContain(orders + "-typo");
  }

  @Test
  void aRecordThatTheBrokerRefusesFailsAlone() {
    String topic = create("compacted", Map.of("cleanup.policy", "compact"));
    List<TestJob> jobs =
        IntStream.range(0, 21).mapToObj(i -> i == 10 ? job() : job().key("k" + i)).toList();

    List<Result> results = new ArrayList<>(runInOneBatch(topic, jobs));

    assertThat(results.remove(10).failure())
        .extracting(Failure::name, Failure::verdict)
        .containsExactly(InvalidRecordException.class.getName(), Verdict.PERMANENT_UNLESS_LISTED);
    assertWrittenOnceEach(topic, results);
  }

  @Test
  void aRecordThatIsTooLargeHoweverCompressedFailsAlone() {
    String topic = create("small", Map.of("max.message.bytes", "2000"));
    List<TestJob> jobs =
        IntStream.range(0, 7).mapToObj(i -> job().value(noise(i, i == 3 ? 3000 : 900))).toList();

    List<Result> results = new ArrayList<>(runInOneBatch(topic, jobs));

    assertThat(results.remove(3).failure())
        .extracting(Failure::name, Failure::verdict)
        .containsExactly(RecordTooLargeException.class.getName(), Verdict.PERMANENT_UNLESS_LISTED);
    assertWrittenOnceEach(topic, results);
  }

  /** Only zstd looks far enough back to see that the longer part repeats. */
  @ParameterizedTest
  @CsvSource({"1000, 2000", "100000, 20"})
  void aRecordThatFitsOnlyCompressedIsSent(int part, int times) {
    String topic = create("packed-" + part, Map.of("max.message.bytes", "200000"));
    String value = HexFormat.of().formatHex(noise(1, part)).repeat(times);

    assertWrittenOnceEach(topic, runInOneBatch(topic, List.of(job().value(value))));
    try (var reader = kafka.reader(topic)) {
      var records =
          StandIn.eventually()
              .until(() -> reader.poll(Duration.ofMillis(100)), polled -> !polled.isEmpty());
      assertThat(records.iterator().next().value()).isEqualTo(value.getBytes(UTF_8));
    }
  }

  private static void assertWrittenOnceEach(String topic, List<Result> results) {
    assertThat(results).map(Result::failure).containsOnlyNulls();
    assertThat(results)
        .map(result -> new String(result.bytes(), UTF_8))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, results.size()).mapToObj(offset -> topic + "-0@" + offset).toList());
  }

  private static String create(String name, Map<String, String> settings) {
    var topic = new NewTopic(orders + "-" + name, 1, (short) 1).configs(settings);
    StandIn.join(kafka.admin.createTopics(List.of(topic)).all());
    var end = Map.of(new TopicPartition(topic.name(), 0), OffsetSpec.latest());
    StandIn.eventually()
        .ignoreExceptions()
        .until(() -> StandIn.join(kafka.admin.listOffsets(end).all()) != null);
    return topic.name();
  }

  private static byte[] noise(int seed, int size) {
    byte[] bytes = new byte[size];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private static List<Result> runInOneBatch(String topic, List<TestJob> jobs) {
    var lingering = Map.of("linger.ms", "300", "compression.type", "none");
    try (var handler = handler(new ResendSettings(topic, List.of()), lingering)) {
      var route = new Route.Single(handler);
      var calls =
          jobs.stream().map(j -> Direct.INVOKER.invoke(route, List.of(j.attempt()))).toList();
      return calls.stream().map(call -> call.join().getFirst()).toList();
    }
  }

  private static TestJob job() {
    return TestJob.of("resend");
  }

  private static TestJob from(String topic, int partition) {
    return TestJob.of("resend").origin(new Origin(topic, partition, 5L, null, null));
  }

  private static Result run(ResendSettings settings, TestJob job) {
    try (var handler = handler(settings, Map.of())) {
      return Direct.call(handler, job);
    }
  }

  private static ResendHandler handler(ResendSettings settings, Map<String, String> producer) {
    Map<String, Object> connection = Map.of("bootstrap.servers", TestServers.kafka());
    var clients = new Clients(connection, Map.of(), connection, producer);
    return new ResendHandler("resend", settings, clients, kafka.topics);
  }
}
