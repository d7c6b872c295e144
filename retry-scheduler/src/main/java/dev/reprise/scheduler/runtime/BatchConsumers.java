package dev.reprise.scheduler.runtime;

import static java.util.Objects.requireNonNull;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.store.accept.StoredOffsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** The topics that schedulers read, each shared among them by a consumer group. */
@Component
public final class BatchConsumers implements SmartLifecycle {
  private final KafkaClients kafka;
  private final PeriodicTasks tasks;
  private final TopicCatalog catalog;
  private final StoredOffsets storedOffsets;
  private final ApplicationEventPublisher events;
  private final List<BatchConsumer> consumers = new ArrayList<>();
  private volatile @Nullable ExecutorService threads;

  BatchConsumers(
      KafkaClients kafka,
      PeriodicTasks tasks,
      StoredOffsets storedOffsets,
      TopicCatalog catalog,
      ApplicationEventPublisher events) {
    this.storedOffsets = storedOffsets;
    this.kafka = kafka;
    this.catalog = catalog;
    this.tasks = tasks;
    this.events = events;
  }

  /**
   * Gives the handler each batch of records, and commits the batch once it is stored.
   *
   * @param name the last part of the group's name
   */
  public void read(String name, Collection<String> topics, BatchHandler handler) {
    add(name, (client, listener) -> client.subscribe(topics, listener), handler);
  }

  /** As the other {@code read}, for all topics whose names match. */
  public void read(String name, Pattern topics, BatchHandler handler) {
    add(name, (client, listener) -> client.subscribe(topics, listener), handler);
  }

  private void add(
      String name, BiConsumer<BoundedConsumer, BatchConsumer> subscription, BatchHandler handler) {
    var restorer = new OffsetRestorer(name, storedOffsets, new TopicIds(catalog, kafka));
    consumers.add(new BatchConsumer(name, kafka, restorer, subscription, handler));
  }

  /** What is wrong, by the name of each consumer that is failing. */
  Map<String, String> problems() {
    Map<String, String> problems = new TreeMap<>();
    consumers.forEach(each -> each.problem().ifPresent(text -> problems.put(each.name(), text)));
    return problems;
  }

  @Override
  public void start() {
    ExecutorService started = Executors.newCachedThreadPool();
    threads = started;
    consumers.forEach(consumer -> started.execute(() -> run(consumer)));
  }

  /** The JVM exits for a full heap if it is told to, but not for a lack of other memory. */
  private void run(BatchConsumer consumer) {
    try {
      consumer.run(tasks::isReady);
    } catch (OutOfMemoryError e) {
      AvailabilityChangeEvent.publish(events, e, LivenessState.BROKEN);
      throw e;
    }
  }

  @Override
  public void stop() {
    ExecutorService stopping = requireNonNull(threads);
    threads = null;
    consumers.forEach(BatchConsumer::stop);
    stopping.shutdown();
    PeriodicTasks.awaitEnd(stopping);
  }

  @Override
  public boolean isRunning() {
    return threads != null;
  }
}
