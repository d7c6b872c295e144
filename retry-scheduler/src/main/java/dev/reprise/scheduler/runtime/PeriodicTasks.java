package dev.reprise.scheduler.runtime;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.Schema;
import dev.reprise.wire.internal.Outage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Repeats tasks, each on its own thread. One that fails is reported, and tried a second later. */
@Component
public final class PeriodicTasks implements SmartLifecycle {
  /** Tasks stop after the consumers, and before whatever has a lower phase. */
  public static final int PHASE = DEFAULT_PHASE - 1;

  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
  private static final Duration WHILE_STARTING = Duration.ofMillis(100);

  /** Kafka fails a call now and then, as when a leader moves. */
  private static final Duration PASSING_TROUBLE = Duration.ofSeconds(2);

  private final Schema schema;
  private final TopicCatalog catalog;
  private final Task findingTopics;
  private final List<Task> tasks = new CopyOnWriteArrayList<>();
  private volatile @Nullable ExecutorService threads;

  /** All other tasks wait for the topics, so finding those is the one task that is built in. */
  PeriodicTasks(Schema schema, TopicCatalog catalog) {
    this.schema = schema;
    this.catalog = catalog;
    findingTopics =
        new Task("Finding topics", () -> true, then(catalog::refresh, TopicCatalog.SOON));
  }

  /**
   * Runs the task, with this pause between runs, from when the schema and the topics are in place.
   *
   * @param name the subject of a sentence, such as "Deleting old jobs"
   */
  public void every(String name, Duration pause, Runnable task) {
    paced(name, then(task, pause));
  }

  /** As {@link #every}, for a task that gives the pause before its next run. */
  public void paced(String name, Supplier<Duration> task) {
    tasks.add(new Task(name, this::isReady, task));
  }

  private static Supplier<Duration> then(Runnable task, Duration pause) {
    return () -> {
      task.run();
      return pause;
    };
  }

  boolean isReady() {
    return catalog.isReady() && schema.problem().isEmpty();
  }

  /** Why the topics cannot be found or created, while that is so. */
  Optional<String> topicProblem() {
    return findingTopics.outage.problem();
  }

  /** A task that Kafka has been failing for some seconds, if there is one. */
  Optional<String> kafkaProblem() {
    return tasks.stream()
        .filter(task -> task.failedByKafka)
        .flatMap(task -> task.outage.problem().map(why -> task.name + " fails: " + why).stream())
        .findFirst();
  }

  private final class Task implements Runnable {
    private final String name;
    private final BooleanSupplier ready;
    private final Supplier<Duration> work;
    private final Outage outage;
    private volatile boolean failedByKafka;
    private long failingSince;

    Task(String name, BooleanSupplier ready, Supplier<Duration> work) {
      this.name = name;
      this.ready = ready;
      this.work = work;
      outage = new Outage(name);
    }

    @Override
    public void run() {
      Thread.currentThread().setName(name);
      try {
        while (isRunning()) {
          Duration pause = ready.getAsBoolean() ? runOnce() : WHILE_STARTING;
          TimeUnit.NANOSECONDS.sleep(pause.toNanos());
        }
      } catch (InterruptedException _) {
        // The scheduler is stopping.
      }
    }

    private Duration runOnce() {
      if (outage.problem().isEmpty()) {
        failingSince = System.nanoTime();
      }
      try {
        Duration pause = work.get();
        outage.succeeded();
        failedByKafka = false;
        return pause;
      } catch (RuntimeException | Error e) {
        if (isRunning()) {
          outage.failed(e);
        }
        failedByKafka =
            e instanceof KafkaException
                && System.nanoTime() - failingSince > PASSING_TROUBLE.toNanos();
        return AFTER_FAILURE;
      }
    }
  }

  @Override
  public void start() {
    ExecutorService started = Executors.newCachedThreadPool();
    threads = started;
    started.execute(findingTopics);
    tasks.forEach(started::execute);
  }

  @Override
  public void stop() {
    ExecutorService stopping = requireNonNull(threads);
    threads = null;
    stopping.shutdownNow();
    awaitEnd(stopping);
  }

  static void awaitEnd(ExecutorService stopping) {
    try {
      stopping.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isRunning() {
    return threads != null;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }
}
