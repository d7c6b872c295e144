package dev.reprise.worker.internal.invoke;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.Failure;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Batch;
import dev.reprise.worker.JobFailure;
import io.micrometer.observation.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** One call of a handler. It ends once: by returning, by throwing, by its future, or by abort. */
public final class Invocation {
  static final String QUEUE = "reprise.queue";
  static final String ID = "reprise.id";
  static final String ATTEMPT = "reprise.attempt";

  private static final Logger LOG = LoggerFactory.getLogger(Invocation.class);

  private final Invoker invoker;
  private final Route route;
  private final List<Attempt> attempts;
  private final @Nullable Batch<Attempt> batch;
  private final Consumer<List<Result>> listener;
  private volatile @Nullable Observation observation;
  private @Nullable Thread thread;
  private @Nullable Future<?> future;
  private boolean over;

  Invocation(
      Invoker invoker, Route route, List<Attempt> attempts, Consumer<List<Result>> listener) {
    this.invoker = invoker;
    this.route = route;
    this.attempts = attempts;
    this.listener = listener;
    batch = route instanceof Route.Batched ? Batch.of(attempts) : null;
  }

  /** Calls the handler on this thread. If it returns a future, the call ends later. */
  public void run() {
    if (!enter()) {
      return;
    }
    Object returned = null;
    Throwable thrown = null;
    Observation.Scope scope = null;
    try {
      Observation started = invoker.observe(attempts);
      observation = started;
      scope = started == null ? null : started.openScope();
      // Called from here, since every frame adds to the cost of each exception that is thrown.
      returned =
          switch (route) {
            case Route.Single single -> single.handler().handle(attempts.getFirst());
            case Route.Batched batched -> batched.handler().handle(requireNonNull(batch));
          };
    } catch (Throwable e) {
      thrown = e;
    }
    if (scope != null) {
      scope.close();
    }
    leave(returned);
    if (returned instanceof CompletionStage<?> stage) {
      var _ = stage.whenComplete(this::end);
    } else {
      end(returned, thrown);
    }
    MDC.remove(QUEUE);
    MDC.remove(ID);
    MDC.remove(ATTEMPT);
  }

  /**
   * Ends the call now, unless it has ended, and asks the handler to stop. Items of a batch keep the
   * outcomes that they have been given, and so does a call that has been {@link Answered}.
   */
  public void abort(String name, String message) {
    if (future() instanceof Answered answered && answered.completeNow()) {
      return;
    }
    var cause = new TimeoutException(message);
    Future<?> pending;
    synchronized (this) {
      if (over) {
        return;
      }
      over = true;
      pending = future;
      // Where the handler is stuck says more than where the clock is watched.
      cause.setStackTrace(thread == null ? new StackTraceElement[0] : thread.getStackTrace());
    }
    report(null, JobFailure.named(name, message, cause));
    synchronized (this) {
      if (thread != null) {
        thread.interrupt();
      }
    }
    if (pending != null) {
      cancel(pending);
    }
  }

  private synchronized @Nullable Future<?> future() {
    return future;
  }

  private synchronized boolean enter() {
    if (over) {
      return false;
    }
    thread = Thread.currentThread();
    Attempt first = attempts.getFirst();
    MDC.put(QUEUE, first.queue());
    if (attempts.size() == 1) {
      MDC.put(ID, first.id());
      MDC.put(ATTEMPT, Integer.toString(first.number()));
    }
    return true;
  }

  private synchronized void leave(@Nullable Object returned) {
    thread = null;
    // An interrupt meant for this call must not reach the thread's next one.
    Thread.interrupted();
    if (returned instanceof CompletionStage && returned instanceof Future<?> pending) {
      future = pending;
      if (over) {
        cancel(pending);
      }
    }
  }

  /** On another thread, since cancelling runs whatever the handler has chained to its future. */
  private static void cancel(Future<?> pending) {
    ForkJoinPool.commonPool().execute(() -> pending.cancel(true));
  }

  private void end(@Nullable Object returned, @Nullable Throwable thrown) {
    synchronized (this) {
      if (over) {
        return;
      }
      over = true;
    }
    report(returned, thrown);
  }

  private void report(@Nullable Object returned, @Nullable Throwable thrown) {
    listener.accept(
        batch == null
            ? List.of(result(attempts.getFirst(), returned, thrown))
            : results(batch, returned, thrown));
    if (thrown != null) {
      LOG.debug("Failed: {}", attempts.getFirst(), thrown);
    }
    Observation started = observation;
    if (started != null) {
      if (thrown != null) {
        started.error(thrown);
      }
      started.stop();
    }
  }

  private List<Result> results(
      Batch<Attempt> items, @Nullable Object returned, @Nullable Throwable thrown) {
    Result shared = thrown == null ? null : result(attempts.getFirst(), null, thrown);
    List<Result> results = new ArrayList<>(items.size());
    for (Batch.Item<Attempt> item : items) {
      Attempt attempt = item.attempt();
      if (item.outcome().isDone()) {
        results.add(item.outcome().handle((value, e) -> result(attempt, value, e)).join());
      } else {
        results.add(shared == null ? result(attempt, returned, null) : shared);
      }
    }
    return results;
  }

  private Result result(Attempt attempt, @Nullable Object returned, @Nullable Throwable thrown) {
    try {
      return thrown == null
          ? Result.succeeded(attempt, invoker.bytesOf(returned))
          : Result.failed(thrown);
    } catch (Throwable e) {
      if (thrown != null) {
        // The exception's own methods throw.
        return new Result(Failure.named(thrown.getClass().getName(), null), null);
      }
      String message = "The handler succeeded, but its result cannot be written as JSON";
      return Result.failed(JobFailure.named("unwritable-result", message, e).permanent());
    }
  }
}
