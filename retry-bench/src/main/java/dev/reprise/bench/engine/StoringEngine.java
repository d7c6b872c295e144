package dev.reprise.bench.engine;

import java.time.Instant;

/** An engine that keeps its jobs in Postgres, where a backlog can be made quickly. */
public interface StoringEngine extends Engine {
  /**
   * Inserts the jobs numbered from {@code first} into the first queue, as the engine would have
   * stored them after one failure. All appear at once. Values are as {@link Values} makes them.
   * They are flushed to disk first, as a backlog that has grown over hours would be.
   */
  void store(int first, int count, Instant due);
}
