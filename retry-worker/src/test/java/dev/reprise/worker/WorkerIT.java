package dev.reprise.worker;

import static dev.reprise.worker.SampleHandlers.PERMITS;
import static dev.reprise.worker.SampleHandlers.STARTED;
import static dev.reprise.worker.StandIn.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.TestServers;
import dev.reprise.policy.Failure;
import dev.reprise.policy.Failure.Verdict;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Outcome.Kind;
import dev.reprise.wire.internal.Tier;
import dev.reprise.wire.internal.Topics;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** One worker in a Spring application, on a machine whose clock is ten minutes fast. */
class WorkerIT {
  private static final int SLOTS = 40;
  private static final int FOR_ONE_TYPE = 36;
  private static StandIn scheduler;
  private static ConfigurableApplicationContext context;

  @BeforeAll
  static void start() {
    scheduler =
        new StandIn(
            TestServers.kafka(), new Topics(TestServers.uniqueName()), Duration.ofMinutes(-10));
    scheduler.createQueue("default", 1);
    scheduler.createQueue("narrow", 1);
    context =
        new SpringApplicationBuilder(SampleHandlers.class)
            .initializers(beans -> beans.getBeanFactory().registerSingleton("scheduler", scheduler))
            .properties(scheduler.properties())
            .properties(
                "server.port=0",
                "server.address=127.0.0.1",
                "management.endpoints.web.exposure.include=health,prometheus",
                "spring.kafka.consumer.group-id=the-applications-own",
                "spring.kafka.producer.value-serializer=" + IntegerSerializer.class.getName(),
                "spring.kafka.producer.retries=0",
                "spring.kafka.consumer.heartbeat-interval=15s",
                "test.batch=10",
                "reprise.worker.name=w1",
                "reprise.worker.concurrency=" + SLOTS,
                "reprise.worker.queue-concurrency.narrow=1")
            .run();
  }

  @AfterAll
  static void stop() {
    context.close();
    scheduler.close();
  }

  @AfterEach
  void releaseHandlers() {
    PERMITS.release(1000);
    eventually()
        .until(() ->
            meter("running", "default") + meter("running", "narrow") == 0
                && !PERMITS.hasQueuedThreads());
    PERMITS.drainPermits();
    STARTED.clear();
  }

  @Test
  void reportsTheResultOfASuccess() {
    Outcome outcome = job("charge").value("{\"card\":\"visa\",\"cents\":21}").run();

    assertThat(outcome.kind()).isEqualTo(Kind.SUCCEEDED);
    assertThat(outcome.result()).asString(UTF_8).isEqualTo("{\"card\":\"visa2\",\"cents\":42}");
    assertThat(outcome.worker()).isEqualTo("w1");
    assertThat(outcome.endedAt()).isBetween(outcome.startedAt(), scheduler.now());
  }

  @Test
  void reportsEachWayOfFailing() {
    Failure error = job("fail").value("error").run().failure();
    assertThat(error.name()).isEqualTo("java.lang.StackOverflowError");
    assertThat(error.stackTrace()).contains("SampleHandlers.fail(");
    assertThat(job("fail").value("later").run().failure().delay()).hasSeconds(7);
    assertThat(job("fail").value("never").run().failure().verdict()).isEqualTo(Verdict.PERMANENT);
  }

  @Test
  void waitsUntilAJobIsDueOnTheServicesClock() {
    job("clock").run();
    long dueAt = scheduler.now() + 400;

    Outcome outcome = job("clock").dueAt(dueAt).run();

    assertThat(Long.parseLong(new String(outcome.result(), UTF_8))).isGreaterThanOrEqualTo(dueAt);
  }

  @Test
  void judgesDeadlinesOnTheServicesClock() {
    assertThat(job("clock").deadline(scheduler.now() - 5000).run().kind()).isEqualTo(Kind.RETURNED);
    assertThat(job("clock").deadline(scheduler.now() + 120_000).run().kind())
        .isEqualTo(Kind.SUCCEEDED);
  }

  @Test
  void anUnknownTypeIsUnhandled() {
    assertThat(job("from-the-next-release").run().kind()).isEqualTo(Kind.UNHANDLED);
  }

  @Test
  void skipsRecordsThatAreNotDispatches() {
    String topic = scheduler.topics.tier("default", Tier.FAST);
    scheduler.send(new ProducerRecord<>(topic, null));
    scheduler.send(
        new Payload(null, null, List.of(Header.of(Dispatch.HEADER, "{"))).toRecord(topic, 0));

    assertThat(job("clock").run().kind()).isEqualTo(Kind.SUCCEEDED);
    assertThat(skipped("unreadable")).isEqualTo(2);
  }

  @Test
  void runsFarMoreJobsAtOnceThanThereArePartitionsButLeavesSlotsForOtherTypes() {
    var jobs = IntStream.range(0, SLOTS + 5).mapToObj(i -> job("block").send()).toList();

    eventually().until(() -> STARTED.size() == FOR_ONE_TYPE && meter("waiting", "default") == 9);
    assertThat(job("clock").run().kind()).isEqualTo(Kind.SUCCEEDED);
    assertThat(scheduler.job("narrow", "other").run().kind()).isEqualTo(Kind.UNHANDLED);
    assertThat(STARTED).hasSize(FOR_ONE_TYPE);

    PERMITS.release(jobs.size());
    assertThat(jobs).allMatch(job -> scheduler.outcomeOf(job).kind() == Kind.SUCCEEDED);
  }

  @Test
  void announcesItsSlots() {
    scheduler.job("narrow", "other").run();

    assertThat(scheduler.members("narrow"))
        .singleElement()
        .matches(member -> Topics.slotsOf(member.clientId()).getAsInt() == 1);
  }

  @Test
  void commitsOnlyUpToTheFirstUnfinishedJob() {
    Dispatch slow = job("block").send();
    job("clock").send();
    job("clock").run();

    eventually().until(() -> scheduler.committed("default", 0).metadata().endsWith(" 1o2f"));
    long head = scheduler.committed("default", 0).offset();

    PERMITS.release();
    eventually().until(() -> scheduler.committed("default", 0).offset() == head + 3);
    assertThat(scheduler.outcomeOf(slow).kind()).isEqualTo(Kind.SUCCEEDED);
  }

  @Test
  void tiersTakeTurns() {
    IntStream.range(0, 20).forEach(i -> scheduler.job("narrow", "block").tier(Tier.SLOW).send());
    eventually().until(() -> meter("waiting", "narrow") == 19);
    Dispatch fast = scheduler.job("narrow", "block").send();
    eventually().until(() -> meter("waiting", "narrow") == 20);

    PERMITS.release(21);

    eventually().until(() -> STARTED.size() == 21);
    assertThat(List.copyOf(STARTED).indexOf(fast.id())).isEqualTo(1);
  }

  @Test
  void aPauseReturnsJobsThatWaitBehindASlowHandler() {
    Dispatch running = scheduler.job("narrow", "block").send();
    Dispatch waiting = scheduler.job("narrow", "block").withoutTerms().send();
    eventually().until(() -> STARTED.size() == 1);

    scheduler.paused.add("narrow");
    assertThat(scheduler.outcomeOf(waiting).kind()).isEqualTo(Kind.RETURNED);
    assertThat(job("clock").run().kind()).isEqualTo(Kind.SUCCEEDED);

    scheduler.paused.clear();
    PERMITS.release(2);
    assertThat(scheduler.outcomeOf(running).kind()).isEqualTo(Kind.SUCCEEDED);
    var again = waiting.toRecord(scheduler.topics.tier("narrow", Tier.FAST), 0);
    eventually().until(() -> scheduler.job("narrow", "block").run().kind() == Kind.SUCCEEDED);
    PERMITS.release();
    scheduler.send(again);
    eventually().until(() -> STARTED.contains(waiting.id()));
  }

  @Test
  void aHandlerThatIgnoresItsTimeoutFailsAndGivesUpItsSlot() {
    Dispatch stuck = scheduler.job("narrow", "block").timeout(Duration.ofMillis(300)).send();
    Dispatch next = scheduler.job("narrow", "block").send();

    Failure failure = scheduler.outcomeOf(stuck).failure();
    assertThat(failure.name()).isEqualTo("timeout");
    assertThat(failure.stackTrace()).contains("SampleHandlers.block(");
    eventually().until(() -> STARTED.contains(next.id()));

    PERMITS.release(2);
    assertThat(scheduler.outcomeOf(next).kind()).isEqualTo(Kind.SUCCEEDED);
    assertThat(scheduler.outcomesOf(stuck)).hasSize(1);
  }

  @Test
  void aFutureEndsTheAttemptOrTimesOut() {
    assertThat(job("future").value("done").run().result()).asString(UTF_8).isEqualTo("done");
    assertThat(job("future").timeout(Duration.ofMillis(50)).run().failure().name())
        .isEqualTo("timeout");
  }

  @Test
  void anAttemptPublishedTwiceRunsOnceAndNeitherCopyIsCommittedEarly() {
    Dispatch job = job("block").send();
    eventually().until(() -> STARTED.size() == 1);
    scheduler.send(job.toRecord(scheduler.topics.tier("default", Tier.FAST), 0));
    job("clock").run();

    eventually().until(() -> scheduler.committed("default", 0).metadata().endsWith(" 2o1f"));
    PERMITS.release(2);

    eventually().until(() -> scheduler.committed("default", 0).metadata().endsWith(" "));
    assertThat(STARTED).hasSize(1);
    assertThat(skipped("repeated")).isEqualTo(1);
  }

  @Test
  void badItemsOfABatchFailAlone() {
    job("clock").run();
    var values = Stream.of("1", "-2", "not a number", "4", "5", "6", "7", "8", "9", "10", "11");
    var jobs = values.map(value -> job("batch").value(value).send()).toList();

    var outcomes = jobs.stream().map(scheduler::outcomeOf).toList();

    assertThat(outcomes.get(0).result()).asString(UTF_8).isEqualTo("of 9");
    assertThat(outcomes.get(1).failure().message()).isEqualTo("negative");
    assertThat(outcomes.get(2).failure().name()).isEqualTo("unreadable-value");
    assertThat(outcomes.get(10).result()).asString(UTF_8).isEqualTo("of 1");
  }

  @Test
  void joinsAQueueBeforeItsTopicsExistAndDoesNotCreateThem() {
    eventually().ignoreExceptions().until(() -> scheduler.members("late").size() == 1);
    eventually().until(() -> get("/actuator/health").contains("\"UP\""));
    assertThat(StandIn.join(scheduler.admin.listTopics().names()))
        .doesNotContainAnyElementsOf(scheduler.topics.tiers("late"));

    scheduler.createQueue("late", 1);

    byte[] large = new byte[Outcome.MAX_PASSED_RESULT];
    assertThat(scheduler.job("late", "echo").value(large).passResult().run().result())
        .isEqualTo(large);
  }

  @Test
  void metricsExistBeforeTheirFirstEventAndNameOnlyKnownTypes() throws Exception {
    job("made-up").run();

    assertThat(get("/actuator/prometheus"))
        .contains(
            "reprise_handler_duration_seconds_count{outcome=\"failed\",queue=\"late\",type=\"echo\"} 0")
        .contains("reprise_worker_skipped_total{queue=\"late\",reason=\"crashed\"} 0")
        .doesNotContain("made-up");
  }

  private static TestJob job(String type) {
    return scheduler.job("default", type);
  }

  private static double meter(String name, String queue) {
    return context
        .getBean(MeterRegistry.class)
        .get("reprise.worker." + name)
        .tag("queue", queue)
        .gauge()
        .value();
  }

  private static double skipped(String reason) {
    return context
        .getBean(MeterRegistry.class)
        .get("reprise.worker.skipped")
        .tags("queue", "default", "reason", reason)
        .counter()
        .count();
  }

  private static String get(String path) throws Exception {
    String port = context.getEnvironment().getProperty("local.server.port");
    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body();
  }
}
