package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class FlowIT {
  private final Rig rig = Rig.shared();
  private final TestQueue queue = rig.queue();

  @Test
  void retriesOnTimeWithTheUsersBytesUnchanged() throws Exception {
    var payload =
        new Payload(
            new byte[0],
            null,
            List.of(new Header("a", null), new Header("a", new byte[] {0, -1}), Header.of("", "")));
    try (var worker =
        queue.worker(job -> job.attempt() < 4 ? FakeWorker.fail(job) : FakeWorker.succeed(job))) {
      queue.submit("order/42", payload, "backoff=steps(10ms, 700ms, 10ms)", "error=Timeout");
      queue.awaitState("order/42", "succeeded");

      assertThat(queue.history("order/42"))
          .containsExactly(
              "1 failed Timeout", "2 failed http-503", "3 failed http-503", "4 succeeded");
      assertThat(worker.runs)
          .hasSize(3)
          .allSatisfy(run -> assertThat(run.job().payload()).isEqualTo(payload))
          .allSatisfy(run -> assertThat(run.at()).isGreaterThanOrEqualTo(run.job().dueAt()));
      assertThat(worker.runs).map(FakeWorker.Run::lastHeader).containsOnly(Dispatch.HEADER);
      assertThat(worker.runs.get(1).at() - worker.runs.get(0).at()).isGreaterThanOrEqualTo(700);
    }
  }

  @Test
  void runsEachAttemptOnceAcrossTwoSchedulers() throws Exception {
    try (var worker =
        queue.worker(job -> job.attempt() < 3 ? FakeWorker.fail(job) : FakeWorker.succeed(job))) {
      queue.submitMany(3000, "backoff=20ms");
      queue.awaitCount("succeeded", 3000);

      assertThat(worker.jobs().stream().map(job -> job.id() + " " + job.attempt()))
          .hasSize(6000)
          .doesNotHaveDuplicates();
      assertThat(queue.count("waiting") + queue.count("dispatched")).isZero();
    }
  }

  @Test
  void sendsALongWaitToALaterTier() throws Exception {
    try (var worker = queue.worker(FakeWorker::succeed)) {
      queue.submit("a", "backoff=1h");
      queue.awaitState("a", "waiting");
      rig.bean(Database.class).write(_ -> rig.bean(Transitions.class).runNow(queue.serial("a")));
      queue.awaitState("a", "succeeded");

      assertThat(worker.runs)
          .extracting(FakeWorker.Run::topic)
          .singleElement()
          .asString()
          .endsWith(".slow");
    }
  }

  @Test
  void endsJobsByTheirPoliciesAndAnnouncesDeaths() throws Exception {
    try (var worker = queue.worker(FakeWorker::fail);
        var notices = rig.consumer(queue.name())) {
      queue.submit("exhausted", "backoff=1ms", "max-attempts=3");
      queue.submit("aborted", "backoff=1ms", "abort-on=http-5*");
      queue.submit("ignored", "backoff=1ms", "ignore=HTTP-503");
      queue.submit("late", "backoff=1h", "deadline=1m");

      queue.awaitState("exhausted", "dead exhausted");
      queue.awaitState("aborted", "dead not-retryable");
      queue.awaitState("ignored", "ignored");
      queue.awaitState("late", "dead deadline");
      assertThat(worker.runs).hasSize(4);
      notices.subscribe(List.of(rig.topics.dlq()));
      Set<String> keys = new HashSet<>();
      eventually()
          .untilAsserted(() -> {
            notices.poll(Duration.ofMillis(100)).forEach(n -> keys.add(new String(n.key(), UTF_8)));
            assertThat(keys).contains(queue.name() + "/exhausted", queue.name() + "/late");
          });
    }
  }

  @Test
  void keepsBadAndConflictingRecordsWhileTheirNeighboursCarryOn() {
    queue.submit("bad", "backoff=10");
    queue.submit("twice", "backoff=1h", "error-message=a\0b");
    queue.submit("twice", "backoff=1h");
    queue.submit("twice", new Payload(null, new byte[] {1}, List.of()), "backoff=1h");
    var old = new ProducerRecord<byte[], byte[]>(rig.topics.jobs(), 0, 0L, null, null);
    old.headers().add(" Reprise-Queue ", queue.name().getBytes(UTF_8));
    rig.send(old);

    queue.awaitCount("waiting", 2);
    assertThat(queue.state("bad")).isEqualTo("dead invalid");
    assertThat(queue.deaths()).containsExactlyInAnyOrder("invalid", "id-conflict");
  }

  @Test
  void startsEachFollowOnOnceWithTheResultBeforeIt() throws Exception {
    Function<Dispatch, Outcome> naming =
        job -> FakeWorker.outcome(job, Outcome.Kind.SUCCEEDED, null, job.type().getBytes(UTF_8));
    try (var worker = queue.worker(naming)) {
      queue.submit("file", "type=fetch", "attempts-made=0", "then=unpack, load");
      queue.awaitCount("succeeded", 3);

      assertThat(worker.jobs())
          .extracting(Dispatch::type, job -> new String(job.payload().value(), UTF_8))
          .containsExactly(
              tuple("fetch", "file"), tuple("unpack", "fetch"), tuple("load", "unpack"));
    }
  }

  @Test
  void spendsNoAttemptOnAWorkerThatLacksTheType() throws Exception {
    var deployed = new AtomicBoolean();
    try (var worker =
        queue.worker(job ->
            deployed.get()
                ? FakeWorker.succeed(job)
                : FakeWorker.outcome(job, Outcome.Kind.UNHANDLED, null, null))) {
      queue.submit("a", "backoff=1ms", "max-attempts=2");
      eventually().until(() -> worker.runs.size() > 1 && queue.holds().contains("no-worker"));
      deployed.set(true);

      queue.awaitState("a", "succeeded");
      assertThat(queue.history("a")).containsExactly("1 failed", "2 succeeded");
    }
  }

  @Test
  void boundsTheTracesOfALongHistory() throws Exception {
    Function<Dispatch, Outcome> failing =
        job ->
            FakeWorker.outcome(
                job,
                Outcome.Kind.FAILED,
                Failure.of(new Error(), "at line " + job.attempt()),
                null);
    try (var worker = queue.worker(failing)) {
      queue.submit("a", "backoff=0s", "max-attempts=60", "attempts-made=0");
      queue.awaitState("a", "dead exhausted");

      assertThat(worker.runs).hasSize(60);
      assertThat(
              rig.sql("select count(trace) from attempt where serial = ?", queue.serial("a"))
                  .query(Long.class)
                  .single())
          .isEqualTo(25);
    }
  }
}
