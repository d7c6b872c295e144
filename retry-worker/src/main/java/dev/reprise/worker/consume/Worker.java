package dev.reprise.worker.consume;

import dev.reprise.worker.Handlers;
import dev.reprise.worker.Route;
import dev.reprise.worker.invoke.Invoker;
import dev.reprise.worker.link.Clients;
import dev.reprise.worker.link.OutcomeSender;
import dev.reprise.worker.link.PulseReader;
import dev.reprise.worker.run.Runner;
import dev.reprise.worker.run.Workshop;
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
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  private record Shift(Workshop workshop, List<Runner> runners, List<QueueConsumer> consumers) {}

  private final WorkerSettings settings;
  private final Handlers handlers;
  private final Clients clients;
  private final Invoker invoker;
  private final MeterRegistry meters;
  private volatile @Nullable Shift shift;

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
    if (queues.isEmpty() || shift != null) {
      return;
    }
    clients.check();
    var workshop =
        new Workshop(
            settings.name(),
            new PulseReader(
                clients, settings.topics(), settings.name(), settings.schedulersClock()),
            new OutcomeSender(clients, settings.topics(), settings.name()),
            invoker,
            meters,
            settings.virtualThreads());
    var budget = new Budget(settings.maxBufferedBytes(), queues.size());
    List<Runner> runners = new ArrayList<>();
    queues.forEach((queue, routes) -> {
      runners.add(new Runner(queue, routes, settings.concurrency().applyAsInt(queue), workshop));
      LOG.info("Serving queue {}, types {}", queue, new TreeSet<>(routes.keySet()));
    });
    List<QueueConsumer> consumers =
        runners.stream()
            .map(r -> new QueueConsumer(r, workshop, clients, settings, budget))
            .toList();
    workshop.watch(runners);
    consumers.forEach(consumer -> consumer.loop().start());
    shift = new Shift(workshop, runners, consumers);
  }

  /**
   * Leaves the groups first, so that other workers carry on while the last attempts here finish.
   * Those that outlast the drain timeout are interrupted and returned.
   */
  @Override
  public synchronized void stop() {
    Shift ending = shift;
    if (ending == null) {
      return;
    }
    shift = null;
    long drained = System.nanoTime() + settings.drainTimeout().toNanos();
    ending.consumers().forEach(consumer -> consumer.loop().stop());
    ending.runners().forEach(Runner::chargeExiting);
    for (QueueConsumer consumer : ending.consumers()) {
      consumer.loop().await(LAST_WORDS.plusNanos(drained - System.nanoTime()));
    }
    await(drained, () -> ending.runners().stream().allMatch(Runner::isIdle));
    ending.runners().forEach(Runner::close);
    await(System.nanoTime() + LAST_WORDS.toNanos(), ending.workshop().outcomes()::isIdle);
    ending.workshop().close();
  }

  @Override
  public boolean isRunning() {
    return shift != null;
  }

  /** What keeps this worker from running jobs, while something does. */
  public Optional<String> problem() {
    Shift now = shift;
    if (now == null) {
      return Optional.empty();
    }
    return now.workshop()
        .problem()
        .or(() -> now.consumers().stream().flatMap(c -> c.problem().stream()).findFirst());
  }

  private static void await(long deadlineNanos, BooleanSupplier condition) {
    while (!condition.getAsBoolean() && deadlineNanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(5_000_000);
    }
  }
}
