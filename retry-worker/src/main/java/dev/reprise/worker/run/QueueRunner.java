package dev.reprise.worker.run;

import dev.reprise.policy.Failure;
import dev.reprise.wire.Dispatch;
import dev.reprise.wire.Outcome;
import dev.reprise.wire.Outcome.Kind;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Route;
import dev.reprise.worker.invoke.Invocation;
import dev.reprise.worker.invoke.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the jobs of one queue, and sends exactly one outcome for each that it starts. */
public final class QueueRunner {
  /** Marks calls that the worker gave up on. They are returned, and spend no attempt. */
  private static final String ABANDONED = "worker-stopped";

  private static final Failure CRASHED =
      Failure.named("worker-crashed", "A worker died while it ran this job apart from the others");

  private final String queue;
  private final WorkerContext context;
  private final Map<String, JobType> types = new HashMap<>();
  private final int concurrency;
  private final ExecutorService threads;
  private final SlotPool slots;
  private final DueJobBuffer buffer;
  private final QueueMeters meters;
  private volatile boolean closed;

  public QueueRunner(
      String queue, Map<String, Route> routes, int concurrency, WorkerContext context) {
    this.queue = queue;
    this.context = context;
    this.concurrency = concurrency;
    routes.forEach(
        (type, route) -> types.put(type, JobType.of(queue, type, route, context.meters)));
    threads = context.threadsFor(queue);
    slots = new SlotPool(concurrency, types.size(), threads, this::gate, this::run);
    buffer = new DueJobBuffer(context, types, slots);
    meters = new QueueMeters(queue, concurrency, slots, context.meters);
  }

  public String queue() {
    return queue;
  }

  /**
   * How many jobs this can use at once. A batch handler needs one batch to run and one to gather.
   */
  public int slots() {
    int batched = 0;
    for (JobType type : types.values()) {
      batched += type.route() instanceof Route.Batched batch ? 2 * batch.size() : 0;
    }
    return concurrency + batched;
  }

  /** Takes jobs to run, and never blocks. */
  public void offer(List<Task> tasks) {
    List<Task> known = new ArrayList<>(tasks.size());
    for (Task task : tasks) {
      if (types.containsKey(task.job().type())) {
        known.add(task);
      } else {
        decline(task, Kind.UNHANDLED, null);
      }
    }
    buffer.add(known);
  }

  /** Fails a job that has killed a worker, without running it again. */
  public void charge(Task task) {
    decline(task, Kind.FAILED, CRASHED);
  }

  public void countUnreadable() {
    meters.unreadable.increment();
  }

  /** Frees the memory of jobs that will never start. */
  public void forgetWithdrawn() {
    buffer.removeIf(task -> task.delivery().isWithdrawn());
    slots.removeWaitingIf(task -> task.delivery().isWithdrawn());
  }

  /** Fails the jobs whose handlers have called {@link System#exit}, which never returns. */
  public void chargeExiting() {
    for (Call call : slots.running()) {
      if (call.isExiting()) {
        call.abort(CRASHED.name(), "The handler called System.exit");
      }
    }
  }

  public boolean isIdle() {
    return slots.runningCount() == 0;
  }

  /** Interrupts what still runs and hands it back, and lets the threads end. */
  public void close() {
    closed = true;
    threads.shutdown();
    slots.running().forEach(call -> call.abort(ABANDONED, "The worker is stopping"));
    meters.close();
  }

  void tick() {
    buffer.add(List.of());
    long nanos = System.nanoTime();
    slots.running().forEach(call -> call.abortIfLate(nanos));
    if (context.pulses.isPaused(queue)) {
      slots.removeWaitingIf(task -> {
        decline(task, Kind.RETURNED, null);
        return true;
      });
    }
    slots.add(List.of());
  }

  private SlotPool.Gate gate() {
    if (closed) {
      return SlotPool.Gate.CLOSED;
    }
    return context.holdsJobs() ? SlotPool.Gate.SUSPECTS_ONLY : SlotPool.Gate.OPEN;
  }

  private void run(Call call) {
    long startedAt = context.pulses.now();
    long nanos = System.nanoTime();
    List<Delivery> deliveries = new ArrayList<>(call.tasks.size());
    List<Attempt> attempts = new ArrayList<>(call.tasks.size());
    List<String> tickets = new ArrayList<>(call.tasks.size());
    for (Task task : call.tasks) {
      if (admit(task, startedAt, nanos)) {
        deliveries.add(task.delivery());
        attempts.add(new Attempt(task.job()));
        tickets.add(task.job().ticket());
      }
    }
    if (attempts.isEmpty()) {
      slots.release(call, nanos);
      return;
    }
    Consumer<List<Result>> finish =
        results -> {
          long took = System.nanoTime() - nanos;
          for (int i = 0; i < results.size(); i++) {
            Outcome outcome = outcomeOf(tickets.get(i), results.get(i), startedAt, took);
            if (outcome.kind() != Kind.RETURNED) {
              call.type.record(outcome.kind() == Kind.SUCCEEDED, took);
            }
            context.outcomes.send(outcome, deliveries.get(i)::finish);
          }
          slots.release(call, nanos + took);
        };
    Invocation invocation = context.invoker.prepare(call.type.route(), attempts, finish);
    call.begin(invocation, nanos);

    invocation.run();
  }

  /** Whether the job may start now. If not, it has been dealt with. */
  private boolean admit(Task task, long now, long nanos) {
    Dispatch job = task.job();
    if (context.pulses.isPaused(queue) || (job.deadline() != null && now > job.deadline())) {
      decline(task, Kind.RETURNED, null);
      return false;
    }
    if (!task.delivery().start(now + job.timeoutMillis())) {
      return false;
    }
    if (context.tickets.claim(job, nanos)) {
      task.delivery().lead();
      return true;
    }
    meters.repeated.increment();
    followOriginal(task);
    return false;
  }

  /** A copy's offset must not be committed early either, or a scheduler would send a third. */
  private void followOriginal(Task copy) {
    for (Call call : slots.running()) {
      for (Task task : call.tasks) {
        if (task.delivery().leads() && task.job().ticket().equals(copy.job().ticket())) {
          copy.delivery().follow(task.delivery());
          return;
        }
      }
    }
    copy.delivery().finish();
  }

  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  private Outcome outcomeOf(String ticket, Result result, long startedAt, long nanos) {
    Failure failure = result.failure();
    if (failure != null && failure.name().equals(ABANDONED)) {
      return new Outcome(ticket, Kind.RETURNED, context.name, null, null, null, null);
    }
    Kind kind = failure == null ? Kind.SUCCEEDED : Kind.FAILED;
    long endedAt = Math.max(startedAt + nanos / 1_000_000, context.pulses.now());
    return new Outcome(ticket, kind, context.name, startedAt, endedAt, failure, result.bytes());
  }

  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  private void decline(Task task, Kind kind, @Nullable Failure failure) {
    if (task.delivery().start(context.pulses.now())) {
      meters.declined(kind).increment();
      context.outcomes.send(
          new Outcome(task.job().ticket(), kind, context.name, null, null, failure, null),
          task.delivery()::finish);
    }
  }
}
