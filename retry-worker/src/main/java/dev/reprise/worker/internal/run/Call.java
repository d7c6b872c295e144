package dev.reprise.worker.internal.run;

import dev.reprise.policy.internal.Durations;
import dev.reprise.worker.internal.invoke.Invocation;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The jobs of one call to a handler. A call takes one slot, however many jobs it has. */
final class Call {
  final JobType type;

  /** Mutable if there are several. */
  final List<Task> tasks;

  /** Its index among the running calls. Guarded by the pool. */
  int place;

  private volatile @Nullable Thread thread;
  private volatile @Nullable Invocation invocation;
  private volatile boolean aborted;
  private long startedNanos;
  private boolean abandoned;

  Call(JobType type, List<Task> tasks) {
    this.type = type;
    this.tasks = tasks;
  }

  Task.Priority priority() {
    return tasks.getFirst().priority();
  }

  /** Drops jobs from a call that waits, and says whether it has none left to run. */
  boolean removeIf(Predicate<Task> test) {
    return tasks.size() == 1
        ? test.test(tasks.getFirst())
        : tasks.removeIf(test) && tasks.isEmpty();
  }

  /** Notes that the current thread is about to call the handler. */
  void begin(Invocation started, long nanos) {
    startedNanos = nanos;
    thread = Thread.currentThread();
    invocation = started;
  }

  /** For a call that has ended: whether that left a thread behind in the handler. */
  synchronized boolean abandonThread() {
    abandoned = thread != null && !Thread.currentThread().equals(thread);
    return abandoned;
  }

  /** Notes that the thread is out of the handler, and says whether it had been abandoned. */
  synchronized boolean leave() {
    if (!Thread.currentThread().equals(thread)) {
      return false;
    }
    thread = null;
    return abandoned;
  }

  void abort(String name, String message) {
    Invocation started = invocation;
    if (started != null) {
      aborted = true;
      started.abort(name, message);
    }
  }

  boolean wasAborted() {
    return aborted;
  }

  boolean isExiting() {
    Thread inside = thread;
    return inside != null
        && Arrays.stream(inside.getStackTrace())
            .anyMatch(at ->
                at.getClassName().equals("java.lang.Runtime") && at.getMethodName().equals("exit"));
  }

  void abortIfLate(long nanos) {
    if (invocation == null) {
      return;
    }
    long limit = tasks.getFirst().job().timeoutMillis();
    if (TimeUnit.NANOSECONDS.toMillis(nanos - startedNanos) >= limit) {
      abort(
          "timeout", "The attempt took longer than " + Durations.format(Duration.ofMillis(limit)));
    }
  }
}
