package dev.reprise.bench.engine;

import dev.reprise.bench.Setup;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A product that retries jobs. */
public interface Engine {
  String REPRISE = "reprise";
  String SPRING = "spring-kafka";
  String DB_SCHEDULER = "db-scheduler";
  List<String> ALL = List.of(REPRISE, SPRING, DB_SCHEDULER);

  /** No peer, since it is no product: it shows what retries cost with no history. */
  String KAFKA_ONLY = "kafka-only";

  List<String> WITH_BASELINE = List.of(REPRISE, SPRING, DB_SCHEDULER, KAFKA_ONLY);

  /** Starts the named peer, or Reprise for any other name, and waits until it is ready. */
  static Engine start(String name, Setup setup, Shape shape, Handler handler) {
    return switch (name) {
      case SPRING -> new SpringRetryTopics(setup, shape, handler);
      case DB_SCHEDULER -> new DbScheduler(setup, shape, handler);
      case KAFKA_ONLY -> new KafkaOnly(setup, shape, handler);
      default -> new RepriseEngine(setup, shape, handler);
    };
  }

  /** Starts every send, and then waits for them all. */
  static void sendAll(List<byte[]> values, Function<byte[], CompletableFuture<?>> send) {
    CompletableFuture.allOf(values.stream().map(send).toArray(CompletableFuture[]::new)).join();
  }

  /** Submits jobs to run at once, spread over the queues, and waits until they are durable. */
  void submit(List<byte[]> values);

  /**
   * As {@link #submit}, for jobs whose first attempt has just failed. Every engine has each failure
   * made, as its user's code would, whether or not it keeps it.
   */
  void submitFailed(List<byte[]> values, IntFunction<? extends Exception> failure);

  /** Submits one job to the last queue, to run no sooner than {@code due}. */
  void schedule(byte[] value, Instant due);

  /** Waits until the engine has stored the end of every job whose last run has started. */
  void awaitRecorded();

  /** Throws if the engine keeps history, and that of the jobs since the last check differs. */
  default void checkHistory(int succeeded, long attempts) {}

  /**
   * If the engine keeps history, all of that so far reaches its retention as the next {@link
   * #submitFailed} begins, and {@link #awaitRecorded} then also waits until it is deleted.
   */
  default void expireHistoryAtNextSubmit() {}

  /** The process ids of the JVMs that it has started, by name. */
  default Map<String, Long> otherJvms() {
    return Map.of();
  }

  /** Between its rounds an engine that polls stops doing so, to leave the others the machine. */
  default void setResting(boolean resting) {}
}
