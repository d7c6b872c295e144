package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.TestServers;
import dev.reprise.wire.internal.HandlerList;
import dev.reprise.wire.internal.Outcome;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** One type's or one producer's trouble stays its own. */
@Execution(ExecutionMode.CONCURRENT)
class IsolationIT {
  private final Rig rig = Rig.shared();

  @Test
  void aTypeThatHangsLeavesItsBacklogInPostgresAndOtherTypesFlow() throws Exception {
    TestQueue queue = rig.queue();
    try (var worker =
        queue.worker(job -> job.type().equals("hung") ? null : FakeWorker.succeed(job))) {
      worker.commits = false;
      queue.submitMany(3000, "type=hung", "attempts-made=0");
      worker.awaitRun(500);
      queue.submit("healthy", "type=healthy", "attempts-made=0");

      queue.awaitState("healthy", "succeeded");
      assertThat(queue.count("waiting")).isGreaterThan(1500);
    }
  }

  @Test
  void aTypeWithNoHandlerIsProbedWithOneJobUntilAWorkerListsIt() throws Exception {
    TestQueue queue = rig.queue();
    var deployed = new AtomicBoolean();
    try (var worker =
        queue.worker(job ->
            FakeWorker.outcome(
                job,
                deployed.get() ? Outcome.Kind.SUCCEEDED : Outcome.Kind.UNHANDLED,
                null,
                null))) {
      queue.submit("first", "type=new", "attempts-made=0");
      // The second run is a probe, so the type is held by now.
      worker.awaitRun(2);
      rig.awaitWindows(
          queue.name(),
          window ->
              window.status().lanes().stream().anyMatch(lane -> lane.unhandledSince() != null));
      queue.submitMany(200, "type=new", "attempts-made=0");
      eventually().until(() -> queue.count("waiting") >= 200);
      worker.awaitRun(worker.runs.size() + 2);
      assertThat(worker.runs).hasSizeLessThan(50);
      assertThat(queue.holds()).contains("no-worker");

      deployed.set(true);
      rig.send(new HandlerList(queue.name(), List.of("new")).toRecord(rig.topics.outcomes()));
      queue.awaitCount("succeeded", 201);
      assertThat(queue.history("first")).containsExactly("1 succeeded");
    }
  }

  @Test
  void aQueueGetsItsTopicsWhenItGetsAWorker() throws Exception {
    var stray = new TestQueue(rig, TestServers.uniqueName());
    var served = new TestQueue(rig, TestServers.uniqueName());
    stray.submit("a", "attempts-made=0");
    served.submit("a", "attempts-made=0");
    rig.awaitWindows(stray.name(), _ -> true);

    try (var _ = new FakeWorker(rig, served.name(), FakeWorker::succeed)) {
      served.awaitState("a", "succeeded");
    }

    assertThat(rig.admin.listTopics().names().get())
        .doesNotContainAnyElementsOf(rig.topics.tiers(stray.name()));
    assertThat(stray.state("a")).isEqualTo("waiting");
  }
}
