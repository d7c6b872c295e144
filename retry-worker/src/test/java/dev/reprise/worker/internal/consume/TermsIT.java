package dev.reprise.worker.internal.consume;

import static dev.reprise.worker.StandIn.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Outcome.Kind;
import dev.reprise.wire.internal.Tier;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.StandIn;
import dev.reprise.worker.TestJob;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a worker does with terms and with the pulse's lists. It runs on platform threads, and has
 * two slots: one for a type that hangs, and one that is kept for the other.
 */
class TermsIT {
  private record Run(String id, long nanos) {}

  private static final Queue<Run> RUNS = new ConcurrentLinkedQueue<>();
  private static final Semaphore PERMITS = new Semaphore(0);
  private static StandIn scheduler;
  private static TestWorker worker;

  @BeforeAll
  static void start() {
    scheduler = new StandIn();
    scheduler.createQueue("q", 1);
    worker = new TestWorker("w", scheduler);
    worker.concurrency = 2;
    worker.maxBuffered = 1 << 20;
    worker.virtualThreads = false;
    worker.handlers.register(
        null,
        "hang",
        attempt -> {
          note(attempt);
          if (attempt.number() == 1) {
            throw new IllegalStateException("at first");
          }
          PERMITS.acquireUninterruptibly();
          return null;
        });
    worker.start(attempt -> {
      note(attempt);
      if (attempt.value() != null && attempt.number() < attempt.value()[0]) {
        throw new IllegalStateException("not yet");
      }
      return null;
    });
  }

  @AfterAll
  static void stop() {
    worker.close();
    scheduler.close();
  }

  @AfterEach
  void reset() {
    scheduler.paused.clear();
    scheduler.limited.clear();
    scheduler.listAgeMillis = 0;
    PERMITS.release(1000);
    eventually().until(() -> isKept(failingUntil(3).policy("backoff=fixed(0s)")));
    eventually()
        .until(() -> worker.waiting() + worker.running() == 0 && !PERMITS.hasQueuedThreads());
    PERMITS.drainPermits();
  }

  @Test
  void shortRetriesRunHereAfterTheirWholeWaits() {
    Dispatch job = failingUntil(4).policy("backoff=fixed(50ms)").send();

    List<Outcome> series = scheduler.seriesOf(job);

    assertThat(series).extracting(Outcome::attempt).containsExactly(2, 3, 4);
    assertThat(series)
        .extracting(Outcome::kind)
        .containsExactly(Kind.FAILED, Kind.FAILED, Kind.SUCCEEDED);
    for (int i = 1; i < 3; i++) {
      assertThat(series.get(i).startedAt()).isGreaterThanOrEqualTo(series.get(i - 1).retryAt());
      assertThat(runsOf(job).get(i).nanos() - runsOf(job).get(i - 1).nanos())
          .isGreaterThan(50_000_000);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "backoff=fixed(4s)",
        "backoff=fixed(0s)\nmaxAttempts=2",
        "backoff=fixed(0s)\nabortOn=IllegalStateException",
        "backoff=fixed(2s)\njitter=90%",
        "fromALaterRelease=1"
      })
  void theSchedulerDecidesWhatIsNoShortRetry(String policy) {
    assertThat(isKept(failingUntil(9).policy(policy))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aJobUnderSuspicionStartsAfterACommitAndIsNotKept(int suspicion) {
    Dispatch job = hanging().suspicion(suspicion).send();
    eventually().until(() -> runsOf(job).size() == 1);
    assertThat(scheduler.committed("q", 0).metadata()).endsWith(suspicion == 1 ? "1D" : "1S");
    PERMITS.release();

    assertThat(isKept(failingUntil(9).policy("backoff=fixed(0s)").suspicion(suspicion))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"paused", "limited", "cancelled"})
  void aKeptJobHoldsItsOffsetAndIsReturnedOnceItIs(String what) {
    Dispatch job = hanging().number(1).policy("backoff=fixed(1s)").send();
    hanging().send();
    assertThat(scheduler.outcomeOf(job).retryAt()).isNotNull();
    scheduler.job("q", "job").run();
    eventually().until(() -> scheduler.committed("q", 0).metadata().endsWith(" 2o1f"));

    switch (what) {
      case "paused" -> scheduler.paused.add("q");
      case "limited" -> scheduler.limited.add("q");
      default -> scheduler.cancelled.add(job.ticket());
    }

    assertThat(scheduler.seriesOf(job).getLast().kind()).isEqualTo(Kind.RETURNED);
    assertThat(runsOf(job)).hasSize(1);
  }

  @Test
  void aCancelledJobIsReturnedFromBehindAHandlerThatHangs() {
    hanging().send();
    Dispatch job = hanging().send();
    eventually().until(() -> worker.waiting() == 1);

    scheduler.cancelled.add(job.ticket());

    assertThat(scheduler.outcomeOf(job).kind()).isEqualTo(Kind.RETURNED);
    assertThat(runsOf(job)).isEmpty();
  }

  @Test
  void nothingStartsOnOldLists() {
    scheduler.listAgeMillis = 60_000;
    long stale = scheduler.now() + 2500;
    Dispatch job = scheduler.job("q", "job").dueAt(stale).send();
    eventually().until(() -> worker.waiting() == 1 && scheduler.now() > stale + 300);
    assertThat(runsOf(job)).isEmpty();

    scheduler.listAgeMillis = 0;

    assertThat(scheduler.outcomeOf(job).kind()).isEqualTo(Kind.SUCCEEDED);
  }

  @Test
  void aSecondCopyIsReturnedIfTheFirstIsUnknownAndThatIsThenSkipped() {
    Dispatch late = scheduler.job("q", "job").build();

    assertThat(scheduler.job("q", "job").again(late).run().kind()).isEqualTo(Kind.RETURNED);
    scheduler.send(late.toRecord(scheduler.topics.tier("q", Tier.FAST), 0));
    scheduler.job("q", "job").run();

    assertThat(runsOf(late)).isEmpty();
    assertThat(scheduler.outcomesOf(late)).hasSize(1);
  }

  @Test
  void aSecondCopyFollowsAFirstThatStillWaits() {
    hanging().send();
    Dispatch first = hanging().send();
    hanging().again(first).send();
    scheduler.job("q", "job").run();
    eventually().until(() -> scheduler.committed("q", 0).metadata().endsWith(" 3o1f"));

    PERMITS.release(3);

    eventually().until(() -> scheduler.committed("q", 0).metadata().endsWith(" "));
    assertThat(scheduler.seriesOf(first)).extracting(Outcome::kind).containsExactly(Kind.SUCCEEDED);
    assertThat(runsOf(first)).hasSize(1);
  }

  @Test
  void jobsOfATypeThatHangsAreReturnedToMakeRoomForOthers() {
    var jobs =
        IntStream.range(0, 60).mapToObj(_ -> hanging().value(new byte[100_000]).send()).toList();

    assertThat(scheduler.job("q", "job").run().kind()).isEqualTo(Kind.SUCCEEDED);

    assertThat(scheduler.outcomeOf(jobs.get(1)).kind()).isEqualTo(Kind.RETURNED);
  }

  @Test
  void aTypeWhoseHandlersIgnoreTimeoutsStopsAloneAndIsAProblem() {
    var jobs =
        IntStream.range(0, 8)
            .mapToObj(_ -> hanging().timeout(Duration.ofMillis(50)).send())
            .toList();

    eventually().until(() -> worker.problem().orElse("").contains("Type hang of queue q"));
    assertThat(scheduler.job("q", "job").run().kind()).isEqualTo(Kind.SUCCEEDED);
    eventually().until(() -> PERMITS.getQueueLength() == 4);

    PERMITS.release(100);
    jobs.forEach(scheduler::outcomeOf);
    eventually().until(() -> worker.problem().isEmpty());
  }

  @Test
  void onlyADispatchWithTermsIsAnsweredInABatch() {
    Outcome with = scheduler.job("q", "job").run();
    Outcome without = scheduler.job("q", "job").withoutTerms().run();

    assertThat(scheduler.batches.stream().flatMap(List::stream))
        .contains(with.ticket())
        .doesNotContain(without.ticket());
    assertThat(without.attempt()).isZero();
  }

  @Test
  void saysWhichTypesItRuns() {
    eventually().until(() -> !scheduler.handlers.isEmpty());

    assertThat(scheduler.handlers)
        .allSatisfy(list -> assertThat(list.types()).containsExactlyInAnyOrder("hang", "job"));
  }

  private static boolean isKept(TestJob job) {
    return scheduler.seriesOf(job.send()).size() > 1;
  }

  private static TestJob failingUntil(int attempt) {
    return scheduler.job("q", "job").value(new byte[] {(byte) attempt});
  }

  private static TestJob hanging() {
    return scheduler.job("q", "hang");
  }

  private static void note(Attempt attempt) {
    RUNS.add(new Run(attempt.id(), System.nanoTime()));
  }

  private static List<Run> runsOf(Dispatch job) {
    return RUNS.stream().filter(run -> run.id().equals(job.id())).toList();
  }
}
