package dev.reprise.bench;

import java.util.Map;

/** A started product that does a workload's rounds. It lives until its JVM is ended. */
@FunctionalInterface
public interface Contender {
  /** Sets up the next round. Neither the clock nor the processor time counts this. */
  default void prepare(boolean warmUp) throws Exception {}

  /** Does one round, checks its counts, and throws if they are wrong. */
  Figures round(boolean warmUp) throws Exception;

  /** The process ids of the JVMs that it has started, by name. */
  default Map<String, Long> otherJvms() {
    return Map.of();
  }
}
