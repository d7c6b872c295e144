package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.scheduler.dispatch.QueueWindow;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Pause, limits, the breaker and order, with two schedulers. */
@Execution(ExecutionMode.CONCURRENT)
class ControlsIT {
  private final Rig rig = Rig.shared();

  @Test
  void aPausedQueueHoldsItsJobsAndStillEnforcesDeadlines() throws Exception {
    TestQueue queue = rig.queue("paused = true");
    try (var worker = queue.worker(FakeWorker::succeed)) {
      queue.submit("held", "backoff=1ms");
      queue.submit("late", "backoff=1ms", "deadline=2s");
      queue.awaitState("late", "dead deadline");
      assertThat(worker.runs).isEmpty();
      assertThat(queue.holds()).containsOnly("paused");

      queue.set("paused = false");
      queue.awaitState("held", "succeeded");
    }
  }

  @Test
  void jobsAreNotReleasedFasterThanTheRate() throws Exception {
    TestQueue queue = rig.queue("rate_per_second = 50");
    rig.awaitWindows(queue.name(), window -> window.status().isLimited());
    try (var worker = queue.worker(FakeWorker::succeed)) {
      rig.awaitWindows(queue.name(), QueueWindow::isOpen);
      long start = System.currentTimeMillis();
      queue.submitMany(100, "attempts-made=0");
      queue.awaitCount("succeeded", 100);

      for (int i = 0; i < 100; i++) {
        assertThat(worker.runs.get(i).at() - start).isGreaterThanOrEqualTo(i * 20L);
      }
    }
  }

  @Test
  void theCapIsNeverExceeded() throws Exception {
    TestQueue queue = rig.queue("max_in_flight = 3");
    rig.awaitWindows(queue.name(), window -> window.status().isLimited());
    try (var worker = queue.worker(job -> null)) {
      worker.commits = false;
      queue.submitMany(30, "attempts-made=0");
      for (int done = 0; done < 30; done++) {
        int allowed = Math.min(30, done + 3);
        eventually().until(() -> worker.runs.size() >= allowed);
        assertThat(worker.runs).hasSize(allowed);
        worker.report(FakeWorker.succeed(worker.jobs().get(done)));
      }
      queue.awaitCount("succeeded", 30);
    }
  }

  @Test
  void anOpenBreakerSparesAttemptsAndClosesDespiteAPoisonJob() throws Exception {
    TestQueue queue =
        rig.queue(
            "breaker_enabled = true, breaker_ramp_seconds = 1, breaker_probes_per_second = 10");
    rig.awaitWindows(queue.name(), window -> window.status().breaker() != null);
    var down = new AtomicBoolean(true);
    try (var worker =
        queue.worker(job ->
            down.get() || job.id().equals("poison")
                ? FakeWorker.fail(job)
                : FakeWorker.succeed(job))) {
      queue.submit("poison", "backoff=500ms", "max-attempts=4");
      queue.submitMany(60, "backoff=500ms", "max-attempts=4");
      eventually().until(() -> queue.holds().contains("breaker-open"));
      int beforeProbes = worker.runs.size();
      eventually().until(() -> worker.runs.size() > beforeProbes + 20);
      assertThat(queue.count("dead")).isZero();
      assertThat(
              rig.sql(
                      "select sum(attempts - 1) from pending join job using (serial) where queue = ?",
                      queue.name())
                  .query(Long.class)
                  .single())
          .isEqualTo(19);

      down.set(false);
      queue.awaitCount("succeeded", 60);
      queue.awaitState("poison", "dead exhausted");
    }
  }

  @Test
  void orderedJobsOfOneKeyRunInTurnAndADeadOneLetsTheNextGo() throws Exception {
    TestQueue queue = rig.queue();
    Function<Dispatch, Outcome> handler =
        job ->
            job.id().equals("a2") || job.attempt() < 2
                ? FakeWorker.fail(job)
                : FakeWorker.succeed(job);
    try (var worker = queue.worker(handler)) {
      for (String id : List.of("b1", "a1", "a2", "a3", "b2")) {
        queue.submit(
            id,
            new Payload(id.substring(0, 1).getBytes(UTF_8), null, List.of()),
            "ordered=true",
            "attempts-made=0",
            "max-attempts=2",
            "backoff=" + (id.equals("b1") ? "1h" : "100ms"));
      }
      queue.awaitState("a3", "succeeded");

      assertThat(worker.jobs().stream().map(Dispatch::id).filter(id -> !id.equals("b1")))
          .containsExactly("a1", "a1", "a2", "a2", "a3", "a3");
      assertThat(queue.count("blocked")).isOne();
    }
  }
}
