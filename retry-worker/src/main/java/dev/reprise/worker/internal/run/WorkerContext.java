package dev.reprise.worker.internal.run;

import dev.reprise.wire.internal.Outage;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.link.OutcomeSender;
import dev.reprise.worker.internal.link.PulseTracker;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What the queues of one running worker share. */
public final class WorkerContext implements AutoCloseable {
  /** Timeouts and pauses are looked for this often, which spares each attempt a timer. */
  static final long TICK_MILLIS = 100;

  final String name;
  final Invoker invoker;
  final MeterRegistry meters;
  final PulseTracker pulses;
  final OutcomeSender outcomes;
  final ShortRetries retries = new ShortRetries();
  final RecentTickets tickets = new RecentTickets();
  final SuspectLock suspectLock = new SuspectLock();

  private final boolean virtualThreads;
  private final ScheduledExecutorService ticker = timer("reprise-tick-");

  /** Apart from the ticks, whose work would make jobs late. */
  private final ScheduledExecutorService timer = timer("reprise-timer-");

  private final Outage timerFaults = new Outage("Watching attempts");

  public WorkerContext(
      String name,
      PulseTracker pulses,
      OutcomeSender outcomes,
      Invoker invoker,
      MeterRegistry meters,
      boolean virtualThreads) {
    this.name = name;
    this.invoker = invoker;
    this.meters = meters;
    this.virtualThreads = virtualThreads;
    this.pulses = pulses;
    this.outcomes = outcomes;
  }

  public PulseTracker pulses() {
    return pulses;
  }

  public SuspectLock suspectLock() {
    return suspectLock;
  }

  /** Why timeouts are not being watched, while they are not. */
  public Optional<String> problem() {
    return timerFaults.problem();
  }

  /** Ticks the runners from now on. */
  public void watch(List<QueueRunner> runners) {
    var _ =
        ticker.scheduleWithFixedDelay(
            () -> tick(runners), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void tick(List<QueueRunner> runners) {
    try {
      runners.forEach(QueueRunner::tick);
      timerFaults.succeeded();
    } catch (RuntimeException | Error e) {
      timerFaults.failed(e);
    }
  }

  void later(long nanos, Runnable task) {
    var _ = timer.schedule(task, nanos, TimeUnit.NANOSECONDS);
  }

  boolean holdsJobs() {
    return outcomes.isFull() || suspectLock.holdsOthers();
  }

  /** One call's thread starts the next call's, which must take nothing over from it. */
  ExecutorService threadsFor(String queue) {
    Thread.Builder builder = virtualThreads ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
    ThreadFactory plain =
        builder.name("reprise-" + queue + "-", 1).inheritInheritableThreadLocals(false).factory();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    ThreadFactory threads =
        task -> {
          Thread thread = plain.newThread(task);
          thread.setContextClassLoader(loader);
          return thread;
        };
    return virtualThreads
        ? Executors.newThreadPerTaskExecutor(threads)
        : Executors.newCachedThreadPool(threads);
  }

  private static ScheduledExecutorService timer(String name) {
    return new ScheduledThreadPoolExecutor(
        1,
        Thread.ofPlatform().name(name, 1).daemon().factory(),
        new ThreadPoolExecutor.DiscardPolicy());
  }

  @Override
  public void close() {
    ticker.shutdownNow();
    timer.shutdownNow();
  }
}
