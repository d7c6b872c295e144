package dev.reprise.worker.run;

import static java.util.Objects.requireNonNull;

import dev.reprise.wire.Dispatch;
import dev.reprise.worker.Route;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds jobs until they are due and their batch has gathered, and then passes them on as calls. */
final class Anteroom {
  /** A call has one timeout, so jobs with different ones gather apart. */
  private record BatchKey(String type, long timeoutMillis) {}

  private final Workshop workshop;
  private final Map<String, Lane> lanes;
  private final Crew crew;
  private final NavigableMap<Long, List<Task>> early = new TreeMap<>();
  private final Map<BatchKey, Call> gathering = new HashMap<>();

  Anteroom(Workshop workshop, Map<String, Lane> lanes, Crew crew) {
    this.workshop = workshop;
    this.lanes = lanes;
    this.crew = crew;
  }

  /** Takes jobs whose types have lanes, and passes on all that is ready. */
  synchronized void add(List<Task> tasks) {
    long now = workshop.pulses.now();
    List<Call> calls = new ArrayList<>(tasks.size());
    while (!early.isEmpty() && early.firstKey() <= now) {
      early.pollFirstEntry().getValue().forEach(task -> gather(task, calls));
    }
    for (Task task : tasks) {
      if (task.job().dueAt() > now) {
        early.computeIfAbsent(task.job().dueAt(), due -> new ArrayList<>()).add(task);
      } else {
        gather(task, calls);
      }
    }
    if (!calls.isEmpty()) {
      crew.add(calls);
    }
    long first = soonAfter(now, now);
    crew.expect(first, soonAfter(first, now));
  }

  void passOnDue() {
    add(List.of());
  }

  synchronized void removeWithdrawn() {
    early.values().forEach(tasks -> tasks.removeIf(task -> task.receipt().isWithdrawn()));
    early.values().removeIf(List::isEmpty);
  }

  synchronized boolean isEmpty() {
    return early.isEmpty() && gathering.isEmpty();
  }

  /** Schedulers send jobs a little early. One that is further off is seen to by a later tick. */
  private long soonAfter(long time, long now) {
    Long due = early.higherKey(time);
    return due != null && due - now <= 2 * Workshop.TICK.toMillis() ? due : Hand.NEVER;
  }

  private void gather(Task task, List<Call> calls) {
    Dispatch job = task.job();
    Lane lane = requireNonNull(lanes.get(job.type()));
    if (!(lane.route() instanceof Route.Batched batched) || task.line() == Task.Line.ALONE) {
      calls.add(new Call(lane, List.of(task)));
      return;
    }
    var key = new BatchKey(job.type(), job.timeoutMillis());
    Call batch = gathering.computeIfAbsent(key, k -> new Call(lane, new ArrayList<>()));
    batch.tasks.add(task);
    if (batch.tasks.size() == batched.size()) {
      gathering.remove(key);
      calls.add(batch);
    } else if (batch.tasks.size() == 1) {
      // Weakly, so that a long wait does not keep the jobs of batches that filled up long ago.
      var waiting = new WeakReference<>(batch);
      workshop.later(batched.patience(), () -> stopGathering(key, waiting.get()));
    }
  }

  private synchronized void stopGathering(BatchKey key, @Nullable Call batch) {
    if (batch != null && gathering.remove(key, batch)) {
      crew.add(List.of(batch));
    }
  }
}
