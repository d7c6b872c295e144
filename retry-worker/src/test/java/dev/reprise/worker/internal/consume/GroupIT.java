package dev.reprise.worker.internal.consume;

import static dev.reprise.worker.StandIn.eventually;
import static dev.reprise.worker.StandIn.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Outcome.Kind;
import dev.reprise.wire.internal.Tier;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handler;
import dev.reprise.worker.StandIn;
import dev.reprise.worker.TestJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers that come and go, and topics that change beneath them. */
@Execution(ExecutionMode.CONCURRENT)
class GroupIT {
  private final StandIn scheduler = new StandIn();
  private final Queue<String> runs = new ConcurrentLinkedQueue<>();
  private final CountDownLatch longJobs = new CountDownLatch(1);
  private final Handler handler =
      attempt -> {
        runs.add(attempt.id());
        return longJobs.await(attempt.id().startsWith("long") ? 120_000 : 5, TimeUnit.MILLISECONDS);
      };

  @AfterEach
  void stop() {
    longJobs.countDown();
    scheduler.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aRollingRestartRepeatsNoRunNotEvenOneThatOutlastsIt(String protocol) {
    scheduler.createQueue("q", 2);
    List<Dispatch> jobs = new ArrayList<>();
    try (var old = worker("old").with("group.protocol", protocol).start(handler)) {
      jobs.add(job().id("long-0").partition(0).send());
      jobs.add(job().id("long-1").partition(1).send());
      eventually().until(() -> runs.size() == 2);

      try (var fresh = worker("new").with("group.protocol", protocol).start(handler)) {
        eventually().until(() -> trafficReaches("new", jobs, 1));
        assertThat(fresh.problem()).isEmpty();
        var stopped = CompletableFuture.runAsync(old::close, task -> new Thread(task).start());
        eventually().until(() -> trafficReaches("new", jobs, 2));
        assertThat(stopped).isNotDone();
        assertThat(scheduler.committed("q", 0).offset()).isZero();

        longJobs.countDown();

        stopped.join();
        assertThat(jobs).allMatch(job -> scheduler.outcomeOf(job).kind() == Kind.SUCCEEDED);
        assertThat(scheduler.outcomeOf(jobs.get(0)).worker()).isEqualTo("old");
      }
    }
    assertThat(runs).hasSameSizeAs(jobs).doesNotHaveDuplicates();
  }

  @Test
  void aWorkerThatStopsReturnsItsKeptJobsAndCommitsThem() {
    scheduler.createQueue("q", 1);
    Dispatch job = job().policy("backoff=fixed(1s)").send();
    job().id("long").send();
    TestWorker worker = worker("w");
    worker.concurrency = 1;
    worker.start(attempt ->
        attempt.id().equals("long") ? handler.handle(attempt) : Integer.valueOf("fails"));
    assertThat(scheduler.outcomeOf(job).retryAt()).isNotNull();
    eventually().until(() -> runs.contains("long"));

    var stopped = CompletableFuture.runAsync(worker::close, task -> new Thread(task).start());

    assertThat(scheduler.seriesOf(job))
        .extracting(Outcome::kind)
        .containsExactly(Kind.FAILED, Kind.RETURNED);
    longJobs.countDown();
    stopped.join();
    assertThat(scheduler.committed("q", 0).offset()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatADeadWorkerMayHaveRunIsReturnedIfItHasTerms(boolean terms) {
    scheduler.terms = terms;
    scheduler.createQueue("q", 1);
    Dispatch open = job().send();
    Dispatch watched = job().send();
    scheduler.flush();
    var partition = new TopicPartition(scheduler.topics.tier("q", Tier.FAST), 0);
    var last = Map.of(partition, new OffsetAndMetadata(0, "reprise1 owned 0 1o1D"));
    join(scheduler.admin.alterConsumerGroupOffsets(scheduler.topics.workerGroup("q"), last).all());

    try (var _ = worker("w").start(handler)) {
      var outcomes = List.of(scheduler.outcomeOf(open), scheduler.outcomeOf(watched));

      assertThat(outcomes)
          .extracting(Outcome::kind)
          .containsOnly(terms ? Kind.RETURNED : Kind.SUCCEEDED);
      assertThat(outcomes)
          .extracting(Outcome::suspicion)
          .isEqualTo(terms ? List.of(1, 2) : List.of(0, 0));
      assertThat(runs).hasSize(terms ? 0 : 2);
    }
  }

  @Test
  void aHandlerMayRunLongerThanThePollInterval() {
    scheduler.createQueue("q", 1);
    Handler slow = attempt -> runs.add(attempt.id()) && longJobs.await(4, TimeUnit.SECONDS);
    try (var worker = worker("w").with("max.poll.interval.ms", "3000").start(slow)) {
      Dispatch job = job().send();
      eventually().until(() -> runs.size() == 1);
      String member = scheduler.members("q").iterator().next().consumerId();

      assertThat(scheduler.outcomeOf(job).kind()).isEqualTo(Kind.SUCCEEDED);

      eventually().until(() -> scheduler.committed("q", 0).offset() == 1);
      assertThat(scheduler.members("q"))
          .extracting(MemberDescription::consumerId)
          .containsExactly(member);
      assertThat(worker.problem()).isEmpty();
    }
  }

  @Test
  void shutdownReturnsWhatOutlastsTheDrainAndLeavesUnstartedJobsToTheNextWorker() {
    scheduler.createQueue("q", 1);
    TestWorker first = worker("first");
    first.concurrency = 1;
    first.drainTimeout = Duration.ofMillis(200);
    Dispatch cutOff = job().id("long").send();
    Dispatch unstarted = job().send();
    first.start(handler);
    eventually().until(() -> runs.size() == 1 && first.waiting() == 1);

    first.close();

    assertThat(scheduler.outcomeOf(cutOff).kind()).isEqualTo(Kind.RETURNED);
    try (var second = worker("second").start(handler)) {
      assertThat(scheduler.outcomeOf(unstarted).worker()).isEqualTo("second");
      assertThat(second.problem()).isEmpty();
    }
    assertThat(runs).containsExactly("long", unstarted.id());
  }

  @ParameterizedTest
  @CsvSource({"true, 1d", "false, 1D"})
  void aWorkerThatIsThrownOutCommitsNothingForItsOldAssignment(boolean terms, String marks) {
    scheduler.terms = terms;
    scheduler.createQueue("q", 1);
    try (var worker = worker("w").start(handler)) {
      Dispatch job = job().id("long").send();
      eventually().until(() -> runs.size() == 1);

      join(
          scheduler
              .admin
              .removeMembersFromConsumerGroup(
                  scheduler.topics.workerGroup("q"), new RemoveMembersFromConsumerGroupOptions())
              .all());

      eventually().until(() -> scheduler.committed("q", 0).metadata().endsWith(" " + marks));
      assertThat(scheduler.committed("q", 0).offset()).isZero();
      longJobs.countDown();
      eventually().until(() -> scheduler.committed("q", 0).offset() == 1);
      assertThat(scheduler.outcomeOf(job).kind()).isEqualTo(Kind.SUCCEEDED);
      assertThat(runs).hasSize(1);
      assertThat(worker.problem()).isEmpty();
    }
  }

  @Test
  void stopsReadingWhenItHoldsTooManyBytesButStillReadsOtherTiers() {
    scheduler.createQueue("q", 1);
    byte[] value = new byte[100_000];
    var jobs =
        IntStream.range(0, 100).mapToObj(i -> job().id("long" + i).value(value).send()).toList();
    scheduler.flush();
    try (var worker = worker("w")) {
      worker.maxBuffered = 1 << 20;
      worker.concurrency = 200;
      worker.start(handler);
      eventually().until(() -> runs.size() >= 10);

      for (int i = 0; i < 3; i++) {
        assertThat(job().tier(Tier.SLOW).run().kind()).isEqualTo(Kind.SUCCEEDED);
      }
      assertThat(runs).hasSizeLessThan(30);

      longJobs.countDown();
      assertThat(jobs).allMatch(job -> scheduler.outcomeOf(job).kind() == Kind.SUCCEEDED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void followsTopicsThatAppearGrowAndAreReplaced(String protocol) {
    String fast = scheduler.topics.tier("q", Tier.FAST);
    try (var worker = worker("w").with("group.protocol", protocol).start(handler)) {
      eventually().until(() -> worker.problem().isEmpty());
      scheduler.createQueue("q", 1);
      IntStream.range(0, 5).forEach(i -> assertThat(job().run().kind()).isEqualTo(Kind.SUCCEEDED));

      join(scheduler.admin.createPartitions(Map.of(fast, NewPartitions.increaseTo(2))).all());
      assertThat(job().partition(1).run().kind()).isEqualTo(Kind.SUCCEEDED);

      // An offset of the old log, committed for the new one, would claim jobs not yet written.
      replace(fast);
      awaitCommit(0);
      assertThat(job().run().kind()).isEqualTo(Kind.SUCCEEDED);
      awaitCommit(1);

      // The new log ends just where the worker stands. It may never see that job, but must say so.
      replace(fast);
      job().send();
      awaitCommit(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".retry.q.fast", ".control"})
  void aConsumerThatKeepsFailingIsAProblemThroughout(String ofTopic) {
    String topic = scheduler.topics.prefix() + ofTopic;
    var failures = new AtomicInteger();
    MissingCodec.FAILURES.put(topic, failures);
    scheduler.createQueue("q", 1);
    try (var worker = worker("w").with("interceptor.classes", MissingCodec.class.getName())) {
      job().send();
      worker.start(handler);
      eventually().until(() -> worker.problem().orElse("").contains("zstd"));

      eventually()
          .failFast(() -> assertThat(worker.problem()).isPresent())
          .until(() -> failures.get() >= 3);
    }
  }

  @Test
  void aResultTooLargeForTheOutcomesTopicFailsItsJobAlone() {
    scheduler.createQueue("q", 1);
    var outcomes = new ConfigResource(ConfigResource.Type.TOPIC, scheduler.topics.outcomes());
    var limit =
        new AlterConfigOp(new ConfigEntry("max.message.bytes", "50000"), AlterConfigOp.OpType.SET);
    join(scheduler.admin.incrementalAlterConfigs(Map.of(outcomes, List.of(limit))).all());
    eventually()
        .until(() ->
            join(scheduler.admin.describeConfigs(List.of(outcomes)).all())
                .get(outcomes)
                .get("max.message.bytes")
                .value()
                .equals("50000"));
    byte[] noise = new byte[200_000];
    new Random(1).nextBytes(noise);
    try (var worker = worker("w").start(Attempt::value)) {
      Dispatch large = job().value(noise).passResult().send();
      // Each of these fits a record, but no two do.
      var others =
          IntStream.range(0, 6)
              .mapToObj(i ->
                  job()
                      .value(Arrays.copyOfRange(noise, i * 30_000, (i + 1) * 30_000))
                      .passResult()
                      .send())
              .toList();

      assertThat(others).allMatch(job -> scheduler.outcomeOf(job).kind() == Kind.SUCCEEDED);
      assertThat(scheduler.outcomeOf(large).failure().name()).isEqualTo("result-too-large");
      assertThat(worker.problem()).isEmpty();
    }
  }

  /** Fails every poll with a record of a listed topic, as a codec that cannot be loaded does. */
  public static final class MissingCodec implements ConsumerInterceptor<byte[], byte[]> {
    static final Map<String, AtomicInteger> FAILURES = new ConcurrentHashMap<>();

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
      for (TopicPartition partition : polled.partitions()) {
        AtomicInteger failures = FAILURES.get(partition.topic());
        if (failures != null) {
          failures.incrementAndGet();
          throw new UnsatisfiedLinkError("no zstd here");
        }
      }
      return polled;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  private void replace(String topic) {
    join(scheduler.admin.deleteTopics(List.of(topic)).all());
    scheduler.create(List.of(topic), 2);
  }

  private void awaitCommit(long offset) {
    eventually()
        .ignoreExceptions()
        .until(() -> scheduler.committed("q", 0).offset(), committed -> committed == offset);
  }

  /** Sends more jobs, and says whether the worker has run some from this many partitions. */
  private boolean trafficReaches(String worker, List<Dispatch> jobs, int partitions) {
    IntStream.range(0, 10)
        .forEach(i -> jobs.add(job().value(Integer.toString(i % 2)).partition(i % 2).send()));
    return jobs.stream()
            .filter(
                job -> scheduler.outcomesOf(job).stream().anyMatch(o -> worker.equals(o.worker())))
            .map(job -> job.payload().value()[0])
            .distinct()
            .count()
        >= partitions;
  }

  private TestWorker worker(String name) {
    return new TestWorker(name, scheduler);
  }

  private TestJob job() {
    return scheduler.job("q", "job");
  }
}
