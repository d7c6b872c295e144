package dev.reprise.worker.internal.run;

import static java.util.Objects.requireNonNull;

import dev.reprise.wire.internal.Dispatch;
import dev.reprise.worker.internal.invoke.Route;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds jobs until they are due and their batch has gathered, and then passes them on as calls. */
final class DueJobBuffer {
  private static final long NEVER = Long.MAX_VALUE;

  /** A call has one timeout, so jobs with different ones gather apart. */
  private record BatchKey(String type, long timeoutMillis) {}

  private final WorkerContext context;
  private final Map<String, JobType> types;
  private final SlotPool slots;
  private final NavigableMap<Long, List<Task>> early = new TreeMap<>();
  private final Map<BatchKey, Call> gathering = new HashMap<>();
  private long timerSetFor = NEVER;

  DueJobBuffer(WorkerContext context, Map<String, JobType> types, SlotPool slots) {
    this.context = context;
    this.types = types;
    this.slots = slots;
  }

  /** Takes jobs whose types have handlers, and passes on all that is ready. */
  void add(List<Task> tasks) {
    List<Call> calls = sort(tasks);
    if (!calls.isEmpty()) {
      slots.add(calls);
    }
  }

  synchronized void removeIf(Predicate<Task> test) {
    early.values().removeIf(tasks -> tasks.removeIf(test) && tasks.isEmpty());
    gathering.values().removeIf(batch -> batch.removeIf(test));
  }

  private synchronized List<Call> sort(List<Task> tasks) {
    long now = context.pulses.now();
    List<Call> calls = new ArrayList<>();
    while (!early.isEmpty() && early.firstKey() <= now) {
      early.pollFirstEntry().getValue().forEach(task -> sort(task, now, calls));
    }
    for (Task task : tasks) {
      sort(task, now, calls);
    }
    setTimer(now);
    return calls;
  }

  private void sort(Task task, long now, List<Call> calls) {
    long dueAt = task.job().dueAt();
    if (dueAt <= now && task.kept() != null) {
      // The service's clock may have been corrected forwards during the wait.
      dueAt = now + Math.ceilDiv(task.kept().notBeforeNanos() - System.nanoTime(), 1_000_000);
    }
    if (dueAt > now) {
      early.computeIfAbsent(dueAt, _ -> new ArrayList<>()).add(task);
    } else {
      gather(task, calls);
    }
  }

  /** A time that is further off is left to a later tick, since the clock may yet be corrected. */
  private void setTimer(long now) {
    long first = early.isEmpty() ? NEVER : early.firstKey();
    if (first < timerSetFor && now >= 0 && first - now <= 2 * WorkerContext.TICK_MILLIS) {
      timerSetFor = first;
      context.later(context.pulses.nanosUntil(first), () -> onTimer(first));
    }
  }

  private void onTimer(long setFor) {
    synchronized (this) {
      timerSetFor = timerSetFor == setFor ? NEVER : timerSetFor;
    }
    add(List.of());
  }

  private void gather(Task task, List<Call> calls) {
    Dispatch job = task.job();
    JobType type = requireNonNull(types.get(job.type()));
    if (!(type.route() instanceof Route.Batched batched)
        || task.priority() == Task.Priority.ALONE) {
      calls.add(new Call(type, List.of(task)));
      return;
    }
    var key = new BatchKey(job.type(), job.timeoutMillis());
    Call batch = gathering.computeIfAbsent(key, _ -> new Call(type, new ArrayList<>()));
    batch.tasks.add(task);
    if (batch.tasks.size() == batched.size()) {
      gathering.remove(key);
      calls.add(batch);
    } else if (batch.tasks.size() == 1) {
      // Weakly, so that a long wait does not keep the jobs of batches that filled up long ago.
      var waiting = new WeakReference<>(batch);
      context.later(batched.patience().toNanos(), () -> stopGathering(key, waiting.get()));
    }
  }

  private synchronized void stopGathering(BatchKey key, @Nullable Call batch) {
    if (batch != null && gathering.remove(key, batch)) {
      slots.add(List.of(batch));
    }
  }
}
