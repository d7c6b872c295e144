package dev.reprise.bench.engine;

import dev.reprise.bench.Setup;
import java.time.Instant;
import java.util.List;

/** A product that retries jobs. */
public interface Engine {
  String REPRISE = "reprise";
  String SPRING = "spring-kafka";
  String DB_SCHEDULER = "db-scheduler";
  List<String> ALL = List.of(REPRISE, SPRING, DB_SCHEDULER);

  /** Starts the named peer, or Reprise for any other name, and waits until it is ready. */
  static Engine start(String name, Setup setup, Shape shape, Handler handler) {
    return switch (name) {
      case SPRING -> new SpringRetryTopics(setup, shape, handler);
      case DB_SCHEDULER -> new DbScheduler(setup, shape, handler);
      default -> new RepriseEngine(setup, shape, handler);
    };
  }

  /** Submits jobs to run at once, spread over the queues, and waits until they are durable. */
  void submit(List<byte[]> values);

  /** Submits one job to the last queue, to run no sooner than {@code due}. */
  void schedule(byte[] value, Instant due);

  /** Waits until the engine has stored the end of every job whose last run has started. */
  void awaitRecorded();

  /** Throws if the engine keeps history, and that of the jobs since the last check differs. */
  default void checkHistory(int succeeded, long attempts) {}

  /** Between its rounds an engine that polls stops doing so, to leave the others the machine. */
  default void setResting(boolean resting) {}
}
