package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.TestServers;
import dev.reprise.store.Database;
import dev.reprise.store.erase.Eraser;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Tier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Outcomes that are late, repeated, unreadable or lost. */
@Execution(ExecutionMode.CONCURRENT)
class FencingIT {
  private final Rig rig = Rig.shared();
  private final TestQueue queue = rig.queue();

  private void awaitMarked(int jobs) {
    var marked =
        rig.sql(
            "select count(*) from pending join job using (serial) where queue = ? and claim = 0",
            queue.name());
    eventually().until(() -> marked.query(Long.class).single() == jobs);
  }

  @Test
  void countsOnlyTheFirstOutcomeOfThePresentTurn() throws Exception {
    try (var worker = queue.worker(job -> null)) {
      worker.commits = false;
      queue.submit("a", "backoff=1ms");
      Dispatch first = worker.awaitRun(1);
      worker.report(FakeWorker.fail(first));
      worker.report(FakeWorker.fail(first));
      Dispatch second = worker.awaitRun(2);
      worker.report(FakeWorker.succeed(first));
      worker.report(FakeWorker.fail(second));
      worker.report(FakeWorker.succeed(worker.awaitRun(3)));

      queue.awaitState("a", "succeeded");
      assertThat(queue.history("a"))
          .containsExactly("1 failed", "2 failed http-503", "3 failed http-503", "4 succeeded");
    }
  }

  @Test
  void recordsTheAttemptOfAJobThatWasCancelledAsItRan() throws Exception {
    try (var worker = queue.worker(job -> null)) {
      worker.commits = false;
      queue.submit("a", "backoff=1ms");
      Dispatch running = worker.awaitRun(1);
      rig.bean(Database.class)
          .write(now -> rig.bean(Transitions.class).cancel(List.of(queue.serial("a"))));
      worker.report(FakeWorker.fail(running));

      queue.awaitCount("cancelled", 1);
      assertThat(queue.history("a")).containsExactly("1 failed", "2 failed http-503");
      assertThat(queue.count("waiting") + queue.count("dispatched")).isZero();
    }
  }

  @Test
  void neitherALateOutcomeNorItsRecordBringsAnErasedJobBack() throws Exception {
    try (var worker = queue.worker(job -> null)) {
      worker.commits = false;
      queue.submit("a", "backoff=1ms", "then=next");
      Dispatch running = worker.awaitRun(1);
      long serial = queue.serial("a");
      rig.bean(Database.class).write(_ -> rig.bean(Eraser.class).erase(List.of(serial), null));

      queue.submit("a", "backoff=1ms", "then=next");
      queue.submit("b", "backoff=1ms");
      Dispatch other = worker.awaitRun(2);
      // On one partition, so that the later outcome shows that the earlier was read.
      List.of(running, other)
          .forEach(job -> rig.send(FakeWorker.succeed(job).toRecord(rig.topics.outcomes(), 0)));

      queue.awaitState("b", "succeeded");
      assertThat(
              rig.sql("select id from job where queue = ?", queue.name())
                  .query(String.class)
                  .list())
          .containsExactly("b");
      assertThat(
              rig.sql("select count(*) from attempt where serial = ?", serial)
                  .query(Long.class)
                  .single())
          .isZero();
    }
  }

  @Test
  void chargesAnAttemptForAnOutcomeThatCannotBeRead() throws Exception {
    try (var worker = queue.worker(job -> null)) {
      worker.commits = false;
      queue.submit("a", "backoff=1ms", "max-attempts=2");
      byte[] ticket = worker.awaitRun(1).ticket().getBytes(UTF_8);
      rig.send(new ProducerRecord<>(rig.topics.outcomes(), null, null));
      rig.send(new ProducerRecord<>(rig.topics.outcomes(), ticket, "{\"v\":1,".getBytes(UTF_8)));

      queue.awaitState("a", "dead exhausted");
      assertThat(queue.history("a")).containsExactly("1 failed", "2 failed bad-outcome");
    }
  }

  @Test
  void rescuesAJobWhoseOutcomeIsLostButNotOneThatLags() throws Exception {
    TestQueue lagging = rig.queue();
    var lose = new AtomicBoolean(true);
    try (var slow = lagging.worker(job -> null);
        var lossy = queue.worker(job -> lose.getAndSet(false) ? null : FakeWorker.succeed(job))) {
      slow.commits = false;
      lagging.submit("a", "backoff=1ms");
      slow.awaitRun(1);
      queue.submit("a", "backoff=1ms");

      queue.awaitState("a", "succeeded");
      assertThat(lossy.jobs()).extracting(Dispatch::attempt).containsExactly(2, 2);
      assertThat(slow.runs).hasSize(1);
      assertThat(lagging.state("a")).isEqualTo("dispatched");
    }
  }

  @Test
  void rescuesJobsThatRetentionOrADeletedTopicTook() throws Exception {
    String fast = rig.topics.tier(queue.name(), Tier.FAST);
    try (var worker = queue.worker(job -> null)) {
      worker.commits = false;
      queue.submitMany(10, "backoff=1ms");
      awaitMarked(10);
      var all = RecordsToDelete.beforeOffset(-1);
      rig.admin
          .deleteRecords(Map.of(new TopicPartition(fast, 0), all, new TopicPartition(fast, 1), all))
          .all()
          .get();
      worker.awaitRun(20);
    }
    rig.admin.deleteTopics(List.of(fast)).all().get();
    try (var worker = queue.worker(FakeWorker::succeed)) {
      queue.awaitCount("succeeded", 10);
      assertThat(worker.jobs()).allMatch(job -> job.attempt() == 2);
    }
  }

  @Test
  void aJobThatStandsForALargerRecordDiesAsTooLargeUnlessItsErrorIsIgnored() {
    queue.submit("kept", "error=too-large,Refused", "error-permanent=true");
    queue.submit("ignored", "error=too-large,Refused", "error-permanent=true", "ignore=Refused");

    queue.awaitState("kept", "dead too-large");
    queue.awaitState("ignored", "ignored");
  }

  @Test
  void runsAJobOf16MegabytesAndKeepsOneThatIsTooLargeForItsTierDeadAndWhole() throws Exception {
    byte[] value = new byte[16 << 20];
    new Random(1).nextBytes(value);
    try (var client = Reprise.connect(TestServers.kafka(), rig.topics.prefix())) {
      client.submit(FailedJob.of(queue.name(), "t", value).id("large").attemptsMade(0)).join();
    }
    queue.submit("larger", "backoff=1ms");
    queue.submitMany(20, "backoff=1ms");
    queue.awaitState("larger", "waiting");
    // As a REST API with a raised limit could store it.
    rig.sql("update job set value = ? where serial = ?", new byte[19 << 20], queue.serial("larger"))
        .update();
    try (var worker = queue.worker(FakeWorker::succeed)) {
      queue.awaitState("larger", "dead too-large");
      queue.awaitCount("succeeded", 21);

      assertThat(worker.runs).hasSize(21);
      assertThat(worker.jobs()).anyMatch(job -> Arrays.equals(job.payload().value(), value));
      assertThat(
              rig.sql("select length(value) from job where serial = ?", queue.serial("larger"))
                  .query(Integer.class)
                  .single())
          .isEqualTo(19 << 20);
    }
  }
}
