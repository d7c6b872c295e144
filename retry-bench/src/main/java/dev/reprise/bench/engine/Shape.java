package dev.reprise.bench.engine;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * What every engine is set up to do in a workload.
 *
 * @param attempts the most runs of one job
 * @param backoff the fixed wait between them
 * @param concurrency handlers in flight; 0 leaves Reprise at its default and a peer at its best
 * @param async whether Reprise's handler returns a future and so needs no thread
 * @param properties further settings for Reprise
 */
public record Shape(
    int attempts,
    Duration backoff,
    int queues,
    int concurrency,
    boolean async,
    Map<String, String> properties) {

  public static Shape of(int attempts, Duration backoff) {
    return new Shape(attempts, backoff, 1, 0, false, Map.of());
  }

  public Shape withQueues(int count) {
    return new Shape(attempts, backoff, count, concurrency, async, properties);
  }

  public Shape withThreads(int threads) {
    return new Shape(attempts, backoff, queues, threads, false, properties);
  }

  public Shape withFutures(int inFlight) {
    return new Shape(attempts, backoff, queues, inFlight, true, properties);
  }

  public Shape withProperty(String name, String value) {
    Map<String, String> more = new HashMap<>(properties);
    more.put(name, value);
    return new Shape(attempts, backoff, queues, concurrency, async, more);
  }

  public static String queueName(int index) {
    return index == 0 ? "default" : "queue-" + index;
  }
}
