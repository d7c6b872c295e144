package dev.reprise.worker.internal.run;

import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome.Kind;
import dev.reprise.wire.internal.Pulse;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.internal.invoke.Invocation;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs the jobs of one queue, and sends exactly one outcome for each attempt that it starts. */
public final class QueueRunner {
  /** Marks calls that the worker gave up on. They are returned, and spend no attempt. */
  private static final String ABANDONED = "worker-stopped";

  private static final Failure CRASHED =
      Failure.named("worker-crashed", "A worker died while it ran this job apart from the others");

  /** Waiting jobs are looked through this often even if no list has changed, for deadlines. */
  private static final int TICKS_PER_SWEEP = 5;

  private final String queue;
  private final WorkerContext context;
  private final Map<String, JobType> types = new HashMap<>();
  private final int concurrency;
  private final ExecutorService threads;
  private final SlotPool slots;
  private final DueJobBuffer buffer;
  private final QueueMeters meters;
  private final OutcomeReporter reporter;
  private volatile int confirmedGaps;
  private volatile boolean stopping;
  private int sweptChanges;
  private long ticks;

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
    reporter = new OutcomeReporter(context, meters);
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
    long now = context.pulses.now();
    long nanos = System.nanoTime();
    List<Task> runnable = new ArrayList<>(tasks.size());
    for (Task task : tasks) {
      Dispatch job = task.job();
      if (!types.containsKey(job.type())) {
        reporter.decline(task, Kind.UNHANDLED, null);
      } else if (job.terms() != null && context.tickets.isClaimed(job, nanos)) {
        // Now, since the claim may be forgotten by the time that a slot is free.
        skipCopy(task, leaders().get(job.ticket()));
      } else if (mustReturn(task, now)) {
        reporter.decline(task, Kind.RETURNED, null);
      } else {
        runnable.add(task);
      }
    }
    buffer.add(runnable);
  }

  /**
   * Takes dispatches that may have run before, and whose jobs may since have ended. Only a
   * scheduler can tell, so each is returned, unless it is a copy of one that this worker has seen.
   */
  public void offerPossibleRepeats(List<Task> tasks) {
    Map<String, Delivery> leaders = tasks.isEmpty() ? Map.of() : leaders();
    for (Task task : tasks) {
      Delivery original = leaders.get(task.job().ticket());
      if (original != null || context.tickets.isClaimed(task.job(), System.nanoTime())) {
        skipCopy(task, original);
      } else {
        reporter.decline(task, Kind.RETURNED, null);
      }
    }
  }

  /** Fails a job that has killed a worker, without running it again. */
  public void charge(Task task) {
    reporter.decline(task, Kind.FAILED, CRASHED);
  }

  public void countRepeated() {
    meters.repeated.increment();
  }

  public void countUnreadable() {
    meters.unreadable.increment();
  }

  /** Whether jobs may start after this many gaps in the pulses. */
  public boolean isConfirmed(int gaps) {
    return confirmedGaps == gaps;
  }

  /** Says that the consumer still owned its partitions after this many gaps in the pulses. */
  public void confirm(int gaps) {
    confirmedGaps = gaps;
    slots.add(List.of());
  }

  /** Returns the waiting jobs that must no longer start, and forgets the withdrawn ones. */
  public void sweep() {
    long now = context.pulses.now();
    List<Task> removed = new ArrayList<>();
    Predicate<Task> unwanted =
        task -> (task.delivery().isWithdrawn() || mustReturn(task, now)) && removed.add(task);
    buffer.removeIf(unwanted);
    slots.removeWaitingIf(unwanted);
    removed.forEach(task -> reporter.decline(task, Kind.RETURNED, null));
  }

  /** Makes room for other types' jobs, by returning those that wait for handlers that hang. */
  public void returnStuck() {
    if (types.size() > 1) {
      List<Task> removed = new ArrayList<>();
      // A scheduler that gives no terms would send them straight back.
      slots.removeStuckIf(task -> task.job().terms() != null && removed.add(task));
      removed.forEach(task -> reporter.decline(task, Kind.RETURNED, null));
    }
  }

  /** Names a type that cannot run, while there is one. */
  public Optional<String> problem() {
    return types.values().stream()
        .filter(slots::isOutOfThreads)
        .findFirst()
        .map(type ->
            "Type %s of queue %s cannot run: all its threads are in handlers that ignored their timeouts"
                .formatted(type.name(), queue));
  }

  /** Keeps no more jobs, and fails those whose handlers called exit, which never returns. */
  public void beginStopping() {
    stopping = true;
    sweep();
    for (Call call : slots.running()) {
      if (call.isExiting()) {
        call.abort(CRASHED.name(), "The handler called System.exit");
      }
    }
  }

  public boolean isIdle() {
    return slots.runningCount() == 0;
  }

  /** Interrupts what still runs and hands it back. */
  public void close() {
    threads.shutdown();
    slots.running().forEach(call -> call.abort(ABANDONED, "The worker is stopping"));
    sweep();
    meters.close();
  }

  void tick() {
    long nanos = System.nanoTime();
    slots.running().forEach(call -> call.abortIfLate(nanos));
    int changes = context.pulses.changes();
    if (++ticks % TICKS_PER_SWEEP == 0 || changes != sweptChanges) {
      sweptChanges = changes;
      sweep();
    }
    buffer.add(List.of());
    slots.add(List.of());
  }

  private SlotPool.Gate gate() {
    if (isCutOff()) {
      return SlotPool.Gate.CLOSED;
    }
    return context.holdsJobs() ? SlotPool.Gate.SUSPECTS_ONLY : SlotPool.Gate.OPEN;
  }

  /** Whether jobs may have been cancelled, or given to another worker, without its knowing. */
  private boolean isCutOff() {
    return context.pulses.isStale() || !isConfirmed(context.pulses.gaps());
  }

  private boolean mustReturn(Task task, long now) {
    Dispatch job = task.job();
    Pulse pulse = context.pulses.latest();
    return pulse.paused().contains(queue)
        || pulse.cancelled().contains(job.ticket())
        || (job.deadline() != null && now > job.deadline())
        || (task.kept() != null && !mayKeep(task, pulse));
  }

  private boolean mayKeep(Task task, Pulse pulse) {
    return pulse.readAt() != null
        && !pulse.limited().contains(queue)
        && !stopping
        && !task.delivery().isRevoked();
  }

  private void run(Call call) {
    // The process may have stood still since the slot was given.
    if (isCutOff()) {
      slots.putBack(call);
      return;
    }
    long startedAt = context.pulses.now();
    long nanos = System.nanoTime();
    List<Task> admitted = new ArrayList<>(call.tasks.size());
    List<Attempt> attempts = new ArrayList<>(call.tasks.size());
    for (Task task : call.tasks) {
      if (admit(task, startedAt, nanos)) {
        admitted.add(task);
        attempts.add(new Attempt(task.job()));
      }
    }
    if (admitted.isEmpty()) {
      slots.release(call, nanos);
      return;
    }
    Invocation invocation =
        context.invoker.prepare(
            call.type.route(),
            attempts,
            results -> finish(call, admitted, results, startedAt, nanos));
    call.begin(invocation, nanos);
    invocation.run();
  }

  /** Whether the job may start now. If not, it has been dealt with. */
  private boolean admit(Task task, long now, long nanos) {
    Dispatch job = task.job();
    Delivery delivery = task.delivery();
    long endsBy = now + job.timeoutMillis();
    if (mustReturn(task, now)
        || (task.kept() != null
            && !(delivery.resume(endsBy) && context.tickets.claim(job, nanos)))) {
      reporter.decline(task, Kind.RETURNED, null);
      return false;
    }
    if (task.kept() != null) {
      return true;
    }
    if (!delivery.start(endsBy)) {
      return false;
    }
    if (!context.tickets.claim(job, nanos)) {
      skipCopy(task, leaders().get(job.ticket()));
      return false;
    }
    delivery.lead();
    return true;
  }

  private void finish(
      Call call, List<Task> tasks, List<Result> results, long startedAt, long startedNanos) {
    long nanos = System.nanoTime();
    long took = nanos - startedNanos;
    long endedAt = Math.max(startedAt + took / 1_000_000, context.pulses.now());
    for (int i = 0; i < tasks.size(); i++) {
      Task task = tasks.get(i);
      Failure failure = results.get(i).failure();
      if (failure != null && failure.name().equals(ABANDONED)) {
        reporter.notRun(task, Kind.RETURNED, null);
        continue;
      }
      call.type.record(failure == null, took);
      Task next =
          failure == null ? null : context.retries.after(task, failure, startedAt, endedAt, nanos);
      if (next == null || mustReturn(next, endedAt)) {
        reporter.ran(task, results.get(i), startedAt, endedAt, null);
      } else {
        reporter.ran(task, results.get(i), startedAt, endedAt, next.job().dueAt());
        buffer.add(List.of(next));
      }
    }
    slots.release(call, nanos);
  }

  /** The deliveries whose handlers are running, by ticket. */
  private Map<String, Delivery> leaders() {
    Map<String, Delivery> leaders = new HashMap<>();
    for (Call call : slots.running()) {
      for (Task task : call.tasks) {
        if (task.delivery().leads()) {
          leaders.put(task.job().ticket(), task.delivery());
        }
      }
    }
    return leaders;
  }

  /** A copy's offset must not be committed early either, or a scheduler would send a third. */
  private void skipCopy(Task copy, @Nullable Delivery running) {
    meters.repeated.increment();
    if (running == null) {
      copy.delivery().finish();
    } else {
      copy.delivery().follow(running);
    }
  }
}
