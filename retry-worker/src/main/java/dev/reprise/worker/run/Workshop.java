package dev.reprise.worker.run;

import dev.reprise.wire.Outage;
import dev.reprise.worker.invoke.Invoker;
import dev.reprise.worker.link.OutcomeSender;
import dev.reprise.worker.link.PulseReader;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the queues of one running worker share. */
public final class Workshop implements AutoCloseable {
  /** Timeouts and pauses are looked for this often, which spares each attempt a timer. */
  static final Duration TICK = Duration.ofMillis(100);

  final String name;
  final Invoker invoker;
  final MeterRegistry meters;
  final PulseReader pulses;
  final OutcomeSender outcomes;
  final RecentTickets tickets = new RecentTickets();
  final Isolation isolation = new Isolation();

  private final boolean virtualThreads;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(daemons("reprise-timer-"));
  private final Outage timerFaults = new Outage("Watching attempts");
  private volatile List<Runner> runners = List.of();
  private @Nullable Future<?> ticks;
  private boolean offered;

  public Workshop(
      String name,
      PulseReader pulses,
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

  public PulseReader pulses() {
    return pulses;
  }

  public OutcomeSender outcomes() {
    return outcomes;
  }

  public Isolation isolation() {
    return isolation;
  }

  /** What keeps any queue from running jobs, while something does. */
  public Optional<String> problem() {
    return pulses.problem().or(outcomes::problem).or(timerFaults::problem);
  }

  /** Names the runners to tick, before any is offered a job. */
  public void watch(List<Runner> all) {
    runners = all;
  }

  /** Call after a runner has taken jobs. Ticks then go on until no runner holds any. */
  synchronized void keepTicking() {
    offered = true;
    if (ticks == null) {
      long every = TICK.toMillis();
      ticks = timer.scheduleWithFixedDelay(this::tick, every, every, TimeUnit.MILLISECONDS);
    }
  }

  private void tick() {
    try {
      boolean needed = false;
      for (Runner runner : runners) {
        needed |= runner.tick();
      }
      if (!needed) {
        stopTicking();
      }
      timerFaults.succeeded();
    } catch (RuntimeException | Error e) {
      timerFaults.failed(e);
    }
  }

  /** Jobs that came during a tick may have been missed by it, so there is then one more. */
  private synchronized void stopTicking() {
    if (!offered && ticks != null) {
      ticks.cancel(false);
      ticks = null;
    }
    offered = false;
  }

  void later(Duration wait, Runnable task) {
    var _ = timer.schedule(task, wait.toNanos(), TimeUnit.NANOSECONDS);
  }

  boolean holdsJobs() {
    return outcomes.isFull() || isolation.holdsOthers();
  }

  ThreadFactory threadsFor(String queue) {
    String prefix = "reprise-" + queue + "-";
    return virtualThreads ? Thread.ofVirtual().name(prefix, 0).factory() : daemons(prefix);
  }

  private static ThreadFactory daemons(String prefix) {
    return Thread.ofPlatform().name(prefix, 1).daemon().factory();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    pulses.close();
    outcomes.close();
  }
}
