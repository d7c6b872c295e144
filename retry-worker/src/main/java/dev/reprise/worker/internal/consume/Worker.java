package dev.reprise.worker.internal.consume;

import dev.reprise.wire.internal.HandlerList;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.invoke.Route;
import dev.reprise.worker.internal.link.Clients;
import dev.reprise.worker.internal.link.OutcomeSender;
import dev.reprise.worker.internal.link.PulseReader;
import dev.reprise.worker.internal.link.PulseTracker;
import dev.reprise.worker.internal.run.QueueRunner;
import dev.reprise.worker.internal.run.WorkerContext;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Starts and stops the whole worker. With no queue to serve, it opens no connection. */
public final class Worker implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

  private record Parts(
      PulseReader pulseReader,
      OutcomeSender outcomes,
      WorkerContext context,
      List<QueueRunner> runners,
      List<QueueConsumer> consumers) {}

  private final WorkerSettings settings;
  private final Handlers handlers;
  private final Clients clients;
  private final Invoker invoker;
  private final MeterRegistry meters;
  private volatile @Nullable Parts parts;

  public Worker(
      WorkerSettings settings,
      Handlers handlers,
      Clients clients,
      Invoker invoker,
      MeterRegistry meters) {
    this.settings = settings;
    this.handlers = handlers;
    this.clients = clients;
    this.invoker = invoker;
    this.meters = meters;
  }

  @Override
  public synchronized void start() {
    Map<String, Map<String, Route>> queues = handlers.seal();
    if (queues.isEmpty() || parts != null) {
      return;
    }
    clients.check();
    var pulses = new PulseTracker();
    var pulseReader = new PulseReader(clients, settings.topics(), settings.name(), pulses);
    List<HandlerList> lists = new ArrayList<>();
    queues.forEach(
        (queue, routes) -> lists.add(new HandlerList(queue, List.copyOf(routes.keySet()))));
    var outcomes = new OutcomeSender(clients, settings.topics(), settings.name(), pulses, lists);
    var context =
        new WorkerContext(
            settings.name(), pulses, outcomes, invoker, meters, settings.virtualThreads());
    var budget = new ByteBudget(settings.maxBufferedBytes(), queues.size());
    List<QueueRunner> runners = new ArrayList<>();
    queues.forEach((queue, routes) -> {
      runners.add(
          new QueueRunner(queue, routes, settings.concurrency().applyAsInt(queue), context));
      LOG.info("Serving queue {}, types {}", queue, new TreeSet<>(routes.keySet()));
    });
    List<QueueConsumer> consumers =
        runners.stream()
            .map(r -> new QueueConsumer(r, context, clients, settings, budget))
            .toList();
    context.watch(runners);
    consumers.forEach(consumer -> consumer.loop().start());
    parts = new Parts(pulseReader, outcomes, context, runners, consumers);
  }

  /**
   * Leaves the groups first, so that other workers carry on while the last attempts here finish.
   * Those that outlast the drain timeout are interrupted and returned.
   */
  @Override
  public synchronized void stop() {
    Parts ending = parts;
    if (ending == null) {
      return;
    }
    parts = null;
    long drained = System.nanoTime() + settings.drainTimeout().toNanos();
    ending.consumers().forEach(consumer -> consumer.loop().stop());
    ending.runners().forEach(QueueRunner::beginStopping);
    for (QueueConsumer consumer : ending.consumers()) {
      consumer.loop().await(CLOSE_TIMEOUT.plusNanos(drained - System.nanoTime()));
    }
    await(drained, () -> ending.runners().stream().allMatch(QueueRunner::isIdle));
    ending.runners().forEach(QueueRunner::close);
    await(System.nanoTime() + CLOSE_TIMEOUT.toNanos(), ending.outcomes()::isIdle);
    ending.context().close();
    ending.pulseReader().close();
    ending.outcomes().close();
  }

  @Override
  public boolean isRunning() {
    return parts != null;
  }

  /** What keeps this worker from running jobs, while something does. */
  public Optional<String> problem() {
    Parts now = parts;
    if (now == null) {
      return Optional.empty();
    }
    return now.pulseReader()
        .problem()
        .or(now.outcomes()::problem)
        .or(now.context()::problem)
        .or(() -> now.consumers().stream().flatMap(c -> c.problem().stream()).findFirst());
  }

  private static void await(long deadlineNanos, BooleanSupplier condition) {
    while (!condition.getAsBoolean() && deadlineNanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(5_000_000);
    }
  }
}
