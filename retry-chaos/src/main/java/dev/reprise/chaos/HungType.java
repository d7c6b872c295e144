package dev.reprise.chaos;

import static java.util.stream.Collectors.toSet;

import dev.reprise.embedded.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Fills a queue with a type whose handlers hang, and leaves it so. Meanwhile it sends jobs of a
 * healthy type, and cancels hung jobs that wait for a slot. The checker judges both.
 */
record HungType(Plan plan, Load load, Operator operator, Rest api) {
  private static final int MOST_HUNG = 100_000;
  private static final int HEALTHY = 40;
  private static final int CANCELS = 20;

  int backlog() {
    return Math.min(MOST_HUNG, plan.jobs() / 2);
  }

  void run() throws IOException {
    load.sendNow(Script.FIRST_HUNG, backlog());
    Waits.until("the hung type's backlog", () -> Rest.answers(isStoredAndDispatched()));
    awaitFullSlots();
    for (int job = 0; job < HEALTHY; job++) {
      load.sendNow(Script.FIRST_HEALTHY + job, 1);
      Waits.forDuration(Duration.ofMillis(50));
    }
    // One that is held up then starts when the hung jobs are let go, which is too late.
    long limit = System.nanoTime() + plan.healthyWithin().toNanos();
    while (!Rest.answers(started(Script::isHealthy).size() == HEALTHY)) {
      if (System.nanoTime() > limit) {
        break;
      }
    }
    cancelSomeThatWait();
  }

  private boolean isStoredAndDispatched() {
    var counts = api.call("GET", "/v1/queues/" + Script.CROWDED, null).body().path("counts");
    int dispatched = counts.path("dispatched").asInt(0);
    return dispatched > 0 && dispatched + counts.path("waiting").asInt(0) == backlog();
  }

  private void awaitFullSlots() throws IOException {
    long limit = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    int before;
    int now = 0;
    do {
      Waits.forDuration(Duration.ofMillis(500));
      before = now;
      now = started(Script::isHung).size();
    } while ((now == 0 || now > before) && System.nanoTime() < limit);
  }

  private void cancelSomeThatWait() throws IOException {
    Set<Integer> running = started(Script::isHung);
    List<Integer> waiting =
        operator.newest(Script.CROWDED, "dispatched", 1000).keySet().stream()
            .filter(job -> Script.isHung(job) && !running.contains(job))
            .limit(CANCELS)
            .toList();
    if (running.isEmpty() || waiting.isEmpty()) {
      throw new IllegalStateException(
          "The hung type has %d jobs running, and %d waiting for a slot"
              .formatted(running.size(), waiting.size()));
    }
    waiting.forEach(operator::cancel);
    // Any of them that starts once there are slots again is then late.
    Waits.forDuration(Checker.CANCEL_WITHIN);
  }

  private Set<Integer> started(IntPredicate kind) throws IOException {
    return Journal.readAll(plan.folder()).stream()
        .map(Run::job)
        .filter(kind::test)
        .collect(toSet());
  }
}
