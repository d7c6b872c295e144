package dev.reprise.worker.run;

import static java.util.Objects.requireNonNull;

import dev.reprise.wire.Dispatch;
import dev.reprise.worker.Route;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds jobs until they are due and their batch has gathered, and then passes them on as calls. */
final class Anteroom {
  /** A call has one timeout, so jobs with different ones gather apart. */
  private record BatchKey(String type, long timeoutMillis) {}

  private final Workshop workshop;
  private final Map<String, Lane> lanes;
  private final Consumer<List<Call>> onward;
  private final PriorityQueue<Task> early =
      new PriorityQueue<>(Comparator.comparingLong(task -> task.job().dueAt()));
  private final Map<BatchKey, Call> gathering = new HashMap<>();
  private long alarm = Long.MAX_VALUE;

  Anteroom(Workshop workshop, Map<String, Lane> lanes, Consumer<List<Call>> onward) {
    this.workshop = workshop;
    this.lanes = lanes;
    this.onward = onward;
  }

  /** Takes jobs whose types have lanes, and passes on all that is ready. */
  synchronized void add(List<Task> tasks) {
    long now = workshop.pulses.now();
    List<Call> calls = new ArrayList<>(tasks.size());
    while (!early.isEmpty() && early.element().job().dueAt() <= now) {
      gather(early.remove(), calls);
    }
    for (Task task : tasks) {
      if (task.job().dueAt() > now) {
        early.add(task);
      } else {
        gather(task, calls);
      }
    }
    if (!calls.isEmpty()) {
      onward.accept(calls);
    }
    setAlarm(now);
  }

  void passOnDue() {
    add(List.of());
  }

  synchronized void removeWithdrawn() {
    early.removeIf(task -> task.receipt().isWithdrawn());
  }

  /** Schedulers send jobs a little early. One that is further off is seen to by a later tick. */
  private void setAlarm(long now) {
    long due = early.isEmpty() ? Long.MAX_VALUE : early.element().job().dueAt();
    if (due < alarm && due - now <= 2 * Workshop.TICK_MILLIS) {
      alarm = due;
      workshop.later(workshop.pulses.until(due), () -> ring(due));
    }
  }

  /** An alarm that an earlier one has replaced does nothing, or each would set another. */
  private synchronized void ring(long setFor) {
    if (alarm == setFor) {
      alarm = Long.MAX_VALUE;
      passOnDue();
    }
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
      onward.accept(List.of(batch));
    }
  }
}
