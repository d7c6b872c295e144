package dev.reprise.bench;

import java.util.List;
import java.util.Map;

/**
 * One benchmark. To add one, implement this and list it in {@code Workloads}.
 *
 * <p>It is constructed in the harness and again in the JVM of each contender, so its constructor
 * should start nothing.
 */
public interface Workload {
  Plan plan();

  /** Settings for the broker that the contenders share. */
  default Map<String, String> brokerSettings() {
    return Map.of();
  }

  /** Starts one of the plan's contenders. Called in that contender's own JVM. */
  Contender open(String contender, Setup setup) throws Exception;

  /** Lines to print under the table, for what compares one contender's figures with another's. */
  default List<String> remarks(Results results) {
    return List.of();
  }

  /** The number on the last line: by default, the first contender against the best peer. */
  default double ratio(Results results) {
    return results.againstBestPeer(plan().contenders().getFirst(), plan().headline());
  }
}
