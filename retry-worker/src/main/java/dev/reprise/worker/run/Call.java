package dev.reprise.worker.run;

import dev.reprise.policy.Durations;
import dev.reprise.worker.invoke.Invocation;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The jobs of one call to a handler. A call takes one slot, however many jobs it has. */
final class Call {
  final Lane lane;
  final List<Task> tasks;

  /** Its place among the crew's running calls. Guarded by the crew. */
  int place;

  /** The thread that is inside this call, and will come back for another. */
  volatile @Nullable Thread thread;

  private volatile @Nullable Invocation invocation;
  private volatile long startedNanos;

  Call(Lane lane, List<Task> tasks) {
    this.lane = lane;
    this.tasks = tasks;
  }

  Task.Line line() {
    return tasks.getFirst().line();
  }

  void begin(Invocation started, long nanos) {
    startedNanos = nanos;
    invocation = started;
  }

  void abort(String name, String message) {
    Invocation started = invocation;
    if (started != null) {
      started.abort(name, message);
    }
  }

  boolean isExiting() {
    Thread inside = thread;
    return inside != null
        && Arrays.stream(inside.getStackTrace())
            .anyMatch(at ->
                at.getClassName().equals("java.lang.Runtime") && at.getMethodName().equals("exit"));
  }

  void abortIfLate(long nanos) {
    long limit = tasks.getFirst().job().timeoutMillis();
    if (invocation != null && TimeUnit.NANOSECONDS.toMillis(nanos - startedNanos) >= limit) {
      abort(
          "timeout", "The attempt took longer than " + Durations.format(Duration.ofMillis(limit)));
    }
  }
}
