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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the jobs of one queue, and sends exactly one outcome for each that it starts. */
public final class Runner {
  /** Marks calls that the worker gave up on. They are returned, and spend no attempt. */
  private static final String ABANDONED = "worker-stopped";

  private static final Failure CRASHED =
      Failure.named("worker-crashed", "A worker died while it ran this job apart from the others");

  private final String queue;
  private final Workshop workshop;
  private final Map<String, Lane> lanes = new HashMap<>();
  private final int concurrency;
  private final Crew crew;
  private final Anteroom anteroom;
  private final QueueMeters meters;

  public Runner(String queue, Map<String, Route> routes, int concurrency, Workshop workshop) {
    this.queue = queue;
    this.workshop = workshop;
    this.concurrency = concurrency;
    routes.forEach((type, route) -> lanes.put(type, Lane.of(queue, type, route, workshop.meters)));
    crew = new Crew(concurrency, workshop.threadsFor(queue), workshop::holdsJobs, new Duties());
    anteroom = new Anteroom(workshop, lanes, crew);
    meters = new QueueMeters(queue, concurrency, crew, workshop.meters);
  }

  public String queue() {
    return queue;
  }

  /**
   * How many jobs this can use at once. A batch handler needs one batch to run and one to gather.
   */
  public int slots() {
    int batched = 0;
    for (Lane lane : lanes.values()) {
      batched += lane.route() instanceof Route.Batched batch ? 2 * batch.size() : 0;
    }
    return concurrency + batched;
  }

  /** Takes jobs to run, and never blocks. */
  public void offer(List<Task> tasks) {
    List<Task> known = new ArrayList<>(tasks.size());
    for (Task task : tasks) {
      if (lanes.containsKey(task.job().type())) {
        known.add(task);
      } else {
        decline(task, Kind.UNHANDLED, null);
      }
    }
    anteroom.add(known);
    workshop.keepTicking();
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
    anteroom.removeWithdrawn();
    crew.removeWaitingIf(call -> call.tasks.stream().allMatch(t -> t.receipt().isWithdrawn()));
  }

  /** Fails the jobs whose handlers have called {@link System#exit}, which never returns. */
  public void chargeExiting() {
    for (Call call : crew.running()) {
      if (call.isExiting()) {
        call.abort(CRASHED.name(), "The handler called System.exit");
      }
    }
  }

  public boolean isIdle() {
    return crew.runningCount() == 0;
  }

  /** Interrupts what still runs and hands it back, and lets the threads end. */
  public void close() {
    crew.dismiss();
    crew.running().forEach(call -> call.abort(ABANDONED, "The worker is stopping"));
    meters.close();
  }

  /** Gives whether this still holds any job. */
  boolean tick() {
    anteroom.passOnDue();
    long nanos = System.nanoTime();
    crew.running().forEach(call -> call.abortIfLate(nanos));
    if (workshop.pulses.isPaused(queue)) {
      crew.removeWaitingIf(call -> {
        call.tasks.forEach(task -> decline(task, Kind.RETURNED, null));
        return true;
      });
    }
    crew.nudge();
    // In the order in which jobs move, so that none is missed between the two.
    return !anteroom.isEmpty() || !crew.isEmpty();
  }

  private void run(Call call) {
    long startedAt = workshop.pulses.now();
    long nanos = System.nanoTime();
    List<Receipt> receipts = new ArrayList<>(call.tasks.size());
    List<Attempt> attempts = new ArrayList<>(call.tasks.size());
    List<String> tickets = new ArrayList<>(call.tasks.size());
    for (Task task : call.tasks) {
      if (admit(task, startedAt, nanos)) {
        receipts.add(task.receipt());
        attempts.add(new Attempt(task.job()));
        tickets.add(task.job().ticket());
      }
    }
    if (attempts.isEmpty()) {
      crew.release(call, true);
      return;
    }
    Consumer<List<Result>> finish =
        results -> {
          long took = System.nanoTime() - nanos;
          for (int i = 0; i < results.size(); i++) {
            Outcome outcome = outcomeOf(tickets.get(i), results.get(i), startedAt, took);
            if (outcome.kind() != Kind.RETURNED) {
              call.lane.record(outcome.kind() == Kind.SUCCEEDED, took);
            }
            workshop.outcomes.send(outcome, receipts.get(i)::finish);
          }
          crew.release(call, Thread.currentThread().equals(call.thread));
        };
    Invocation invocation = workshop.invoker.prepare(call.lane.route(), attempts, finish);
    call.begin(invocation, nanos);
    call.thread = Thread.currentThread();
    invocation.run();
    call.thread = null;
  }

  /** Whether the job may start now. If not, it has been dealt with. */
  private boolean admit(Task task, long now, long nanos) {
    Dispatch job = task.job();
    if (workshop.pulses.isPaused(queue) || (job.deadline() != null && now > job.deadline())) {
      decline(task, Kind.RETURNED, null);
      return false;
    }
    if (!task.receipt().start(now + job.timeoutMillis())) {
      return false;
    }
    if (workshop.tickets.claim(job, nanos)) {
      task.receipt().lead();
      return true;
    }
    meters.repeated.increment();
    followOriginal(task);
    return false;
  }

  /** A copy's offset must not be committed early either, or a scheduler would send a third. */
  private void followOriginal(Task copy) {
    for (Call call : crew.running()) {
      for (Task task : call.tasks) {
        if (task.receipt().leads() && task.job().ticket().equals(copy.job().ticket())) {
          copy.receipt().follow(task.receipt());
          return;
        }
      }
    }
    copy.receipt().finish();
  }

  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  private Outcome outcomeOf(String ticket, Result result, long startedAt, long nanos) {
    Failure failure = result.failure();
    if (failure != null && failure.name().equals(ABANDONED)) {
      return new Outcome(ticket, Kind.RETURNED, workshop.name, null, null, null, null);
    }
    Kind kind = failure == null ? Kind.SUCCEEDED : Kind.FAILED;
    long endedAt = Math.max(startedAt + nanos / 1_000_000, workshop.pulses.now());
    return new Outcome(ticket, kind, workshop.name, startedAt, endedAt, failure, result.bytes());
  }

  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  private void decline(Task task, Kind kind, @Nullable Failure failure) {
    if (task.receipt().start(workshop.pulses.now())) {
      meters.declined(kind).increment();
      workshop.outcomes.send(
          new Outcome(task.job().ticket(), kind, workshop.name, null, null, failure, null),
          task.receipt()::finish);
    }
  }

  private final class Duties implements Hand.Duties {
    @Override
    public void run(Call call) {
      Runner.this.run(call);
    }

    @Override
    public long nanosUntil(long dueAt) {
      return workshop.pulses.nanosUntil(dueAt);
    }

    @Override
    public void passOnDue() {
      anteroom.passOnDue();
    }
  }
}
