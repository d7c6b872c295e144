package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.OutcomeBatch;
import dev.reprise.wire.internal.Pulse;
import java.time.Duration;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The optional part of the protocol: retries that a worker runs itself, batches and cancels. */
@Execution(ExecutionMode.CONCURRENT)
class TermsIT {
  private final Rig rig = Rig.shared();
  private final TestQueue queue = rig.queue();
  private final FakeWorker worker = queue.worker(_ -> null);

  TermsIT() {
    worker.commits = false;
  }

  @AfterEach
  void stopWorker() throws InterruptedException {
    worker.close();
  }

  private static Outcome kept(Dispatch job, int attempt) {
    long now = System.currentTimeMillis();
    Failure failure = Failure.named("e" + attempt, "failed");
    return new Outcome(
        job.ticket(), Outcome.Kind.FAILED, "w", now, now, failure, null, attempt, null, now + 1, 0);
  }

  private static Outcome last(Dispatch job, Outcome.Kind kind, int attempt, int suspicion) {
    return new Outcome(
        job.ticket(), kind, "w", null, null, null, null, attempt, null, null, suspicion);
  }

  private void report(int partition, Outcome... outcomes) {
    rig.send(OutcomeBatch.toRecord(List.of(outcomes), rig.topics.outcomes(), partition));
  }

  private void awaitAttempts(int attempts) {
    eventually().until(() -> queue.history("a").size() == attempts);
  }

  @Test
  void onlyAJobWhoseRetryIsNearCarriesItsPolicy() {
    queue.submit("near", "attempts-made=0", "backoff=100ms");
    queue.submit("far", "attempts-made=0", "backoff=1m");
    queue.submit("last", "attempts-made=0", "backoff=100ms", "max-attempts=1");
    worker.awaitRun(3);

    assertThat(worker.jobs())
        .filteredOn(job -> job.terms().policy() != null)
        .extracting(Dispatch::id)
        .containsExactly("near");
  }

  @Test
  void keptAttemptsAreRecordedOnceEachWhicheverSchedulerHearsOfThem() {
    queue.submit("a", "attempts-made=0", "backoff=1ms", "max-attempts=9");
    Dispatch job = worker.awaitRun(1);

    report(0, kept(job, 1));
    awaitAttempts(1);
    report(1, kept(job, 1), kept(job, 2));
    awaitAttempts(2);
    assertThat(queue.state("a")).isEqualTo("dispatched");
    report(0, kept(job, 2), kept(job, 3), last(job, Outcome.Kind.SUCCEEDED, 4, 0));

    queue.awaitState("a", "succeeded");
    assertThat(queue.history("a"))
        .containsExactly("1 failed e1", "2 failed e2", "3 failed e3", "4 succeeded");
    assertThat(worker.runs).hasSize(1);
  }

  @Test
  void aWorkerCannotKeepAJobPastItsLastAttempt() {
    queue.submit("a", "attempts-made=0", "backoff=1ms", "max-attempts=2");
    Dispatch job = worker.awaitRun(1);

    report(0, kept(job, 1), kept(job, 2), kept(job, 3));

    queue.awaitState("a", "dead exhausted");
    assertThat(queue.history("a")).hasSize(2);
  }

  @Test
  void aReturnedJobKeepsItsAttemptsAndCarriesItsSuspicion() {
    queue.submit("a", "attempts-made=0", "backoff=1ms");
    Dispatch first = worker.awaitRun(1);

    report(0, kept(first, 1), last(first, Outcome.Kind.RETURNED, 0, 2));

    Dispatch second = worker.awaitRun(2);
    assertThat(second.ticket()).isNotEqualTo(first.ticket());
    assertThat(second.attempt()).isEqualTo(2);
    assertThat(second.terms().suspicion()).isEqualTo(2);
  }

  @Test
  void aReturnedJobWaitsInFullThoughItsWorkersClockTrailed() {
    queue.submit("a", "attempts-made=0", "backoff=2s");
    Dispatch first = worker.awaitRun(1);
    long ended = System.currentTimeMillis();
    long seen = ended - 60_000;
    Failure failure = Failure.named("e", null);

    report(
        0,
        new Outcome(
            first.ticket(),
            Outcome.Kind.FAILED,
            "w",
            seen,
            seen,
            failure,
            null,
            1,
            null,
            seen + 2000,
            0),
        last(first, Outcome.Kind.RETURNED, 0, 0));

    assertThat(worker.awaitRun(2).dueAt()).isGreaterThanOrEqualTo(ended + 2000);
  }

  @Test
  void thePulseNamesACancelledJobUntilItsWorkerGivesItBack() {
    queue.submit("a", "attempts-made=0");
    Dispatch job = worker.awaitRun(1);
    rig.bean(Database.class)
        .write(_ -> rig.bean(Transitions.class).cancel(List.of(queue.serial("a"))));

    try (var pulses = rig.consumer(queue.name())) {
      pulses.assign(List.of(new TopicPartition(rig.topics.control(), 0)));
      eventually()
          .pollInSameThread()
          .until(() ->
              StreamSupport.stream(pulses.poll(Duration.ofMillis(100)).spliterator(), false)
                  .anyMatch(
                      pulse -> Pulse.fromJson(pulse.value()).cancelled().contains(job.ticket())));
    }
    report(0, last(job, Outcome.Kind.RETURNED, 0, 0));

    queue.awaitCount("cancelled", 1);
    assertThat(queue.history("a")).isEmpty();
  }
}
