package dev.reprise.bench.engine;

import dev.reprise.policy.Backoff;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * What every engine is set up to do in a workload.
 *
 * @param attempts the most attempts of one job, with any that its producer made
 * @param backoff the waits between them: fixed, or exponential
 * @param concurrency handlers in flight; 0 leaves Reprise at its default and a peer at its best
 * @param async whether Reprise's handler returns a future and so needs no thread
 * @param schedulers Reprise's, in JVMs of their own; with 0 it all runs in one process
 * @param properties further settings for Reprise
 */
public record Shape(
    Arrival arrival,
    int attempts,
    Backoff backoff,
    int queues,
    int concurrency,
    boolean async,
    int schedulers,
    Map<String, String> properties) {

  /** How work reaches the engine. */
  public enum Arrival {
    /** By {@link Engine#submit} or {@link Engine#schedule}, as jobs that have not yet run. */
    NEW,
    /** By {@link Engine#submitFailed}, as jobs whose first attempt the producer made. */
    FAILED,
    /** As records of a {@linkplain SourceTopics topic}. Only those that fail need become jobs. */
    CONSUMED
  }

  public static Shape of(int attempts, Duration backoff) {
    return of(Arrival.NEW, attempts, Backoff.fixed(backoff));
  }

  public static Shape of(Arrival arrival, int attempts, Backoff backoff) {
    return new Shape(arrival, attempts, backoff, 1, 0, false, 0, Map.of());
  }

  public Shape withQueues(int count) {
    return new Shape(arrival, attempts, backoff, count, concurrency, async, schedulers, properties);
  }

  public Shape withThreads(int threads) {
    return new Shape(arrival, attempts, backoff, queues, threads, false, schedulers, properties);
  }

  public Shape withFutures(int inFlight) {
    return new Shape(arrival, attempts, backoff, queues, inFlight, true, schedulers, properties);
  }

  public Shape withSchedulers(int count) {
    return new Shape(arrival, attempts, backoff, queues, concurrency, async, count, properties);
  }

  public Shape withProperty(String name, String value) {
    Map<String, String> more = new HashMap<>(properties);
    more.put(name, value);
    return new Shape(arrival, attempts, backoff, queues, concurrency, async, schedulers, more);
  }

  /** When the attempt after this one is due, in milliseconds, if this one has just failed. */
  long dueAfter(int attempt) {
    return System.currentTimeMillis() + backoff.minMillis(attempt);
  }

  public static String queueName(int index) {
    return index == 0 ? "default" : "queue-" + index;
  }
}
