package dev.reprise.scheduler.runtime;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.Schema;
import dev.reprise.wire.Outage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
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
public final class Chores implements SmartLifecycle {
  /** Chores stop after the feeds, and before whatever has a lower phase. */
  public static final int PHASE = DEFAULT_PHASE - 1;

  /** The quiet pause of a chore that has little or nothing to do while there is no work. */
  public static final Duration SELDOM = Duration.ofSeconds(15);

  private static final String FINDING_TOPICS = "Finding topics";
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
  private static final Duration WHILE_STARTING = Duration.ofMillis(100);

  /** Kafka's clients get over a change of leader or coordinator sooner than this. */
  private static final Duration PASSING_TROUBLE = Duration.ofSeconds(2);

  private final Schema schema;
  private final TopicCatalog catalog;
  private final Bustle bustle;
  private final List<Runnable> loops = new ArrayList<>();
  private final Outage findingTopics = new Outage(FINDING_TOPICS);
  private final SortedMap<String, String> failedByKafka = new ConcurrentSkipListMap<>();
  private volatile @Nullable ExecutorService threads;

  Chores(Schema schema, TopicCatalog catalog, TopicAudit audit, Bustle bustle) {
    this.bustle = bustle;
    this.schema = schema;
    this.catalog = catalog;
    loops.add(() ->
        repeat(
            FINDING_TOPICS,
            findingTopics,
            TopicCatalog.REFRESH,
            () -> true,
            then(catalog::refresh, TopicCatalog.SOON)));
    every("Checking topics", TopicCatalog.SOON, TopicCatalog.REFRESH, audit::run);
  }

  /**
   * Runs the task, with this pause between runs, from when the schema and the topics are in place.
   * Call from a constructor.
   *
   * @param name the subject of a sentence, such as "Deleting old jobs"
   */
  public void every(String name, Duration pause, Runnable task) {
    every(name, pause, pause, task);
  }

  /** As the other {@code every}, with a longer pause while it {@link Bustle#isQuiet is quiet}. */
  public void every(String name, Duration pause, Duration quietPause, Runnable task) {
    paced(name, quietPause, then(task, pause));
  }

  /** As {@code every}, for a task that gives the pause before its next run. */
  public void paced(String name, Duration quietPause, Supplier<Duration> task) {
    loops.add(() -> repeat(name, new Outage(name), quietPause, this::isReady, task));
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

  /** Why topics cannot be found or created, while they cannot. */
  Optional<String> topicProblem() {
    return findingTopics.problem();
  }

  /** A task that Kafka keeps failing, and why. */
  Optional<String> kafkaProblem() {
    return Optional.ofNullable(failedByKafka.firstEntry())
        .map(task -> task.getKey() + " fails: " + task.getValue());
  }

  private void repeat(
      String name,
      Outage outage,
      Duration quietPause,
      BooleanSupplier ready,
      Supplier<Duration> task) {
    Thread.currentThread().setName(name);
    long failingSince = 0;
    while (isRunning()) {
      if (outage.problem().isEmpty()) {
        failingSince = System.nanoTime();
      }
      Duration pause = WHILE_STARTING;
      boolean done = false;
      try {
        if (ready.getAsBoolean()) {
          pause = task.get();
          outage.succeeded();
          failedByKafka.remove(name);
          done = true;
        }
      } catch (RuntimeException | Error e) {
        if (isRunning()) {
          outage.failed(e);
        }
        if (e instanceof KafkaException
            && System.nanoTime() - failingSince > PASSING_TROUBLE.toNanos()) {
          outage.problem().ifPresent(problem -> failedByKafka.put(name, problem));
        } else {
          failedByKafka.remove(name);
        }
        pause = AFTER_FAILURE;
      }
      try {
        bustle.rest(pause, done ? quietPause : pause);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  @Override
  public void start() {
    ExecutorService started = Executors.newCachedThreadPool();
    threads = started;
    loops.forEach(started::execute);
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
    } catch (InterruptedException e) {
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
