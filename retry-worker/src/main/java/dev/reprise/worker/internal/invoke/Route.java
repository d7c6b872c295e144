package dev.reprise.worker.internal.invoke;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.worker.BatchHandler;
import dev.reprise.worker.Handler;
import java.time.Duration;

/** The handler of one job type. */
public sealed interface Route {
  /** One job to a call. */
  record Single(Handler handler) implements Route {}

  /**
   * Many jobs to a call.
   *
   * @param size the most jobs in a call
   * @param patience how long the first job waits for others
   */
  record Batched(BatchHandler handler, int size, Duration patience) implements Route {
    public static final int MAX_SIZE = 100_000;

    public Batched {
      if (size < 1 || size > MAX_SIZE) {
        throw new InvalidFieldException("batchSize", "must be from 1 to " + MAX_SIZE);
      }
    }
  }
}
