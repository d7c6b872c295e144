package dev.reprise.scheduler.outcome;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.scheduler.dispatch.QueueWindow;
import dev.reprise.scheduler.dispatch.QueueWindows;
import dev.reprise.store.dispatch.Breaker;
import dev.reprise.store.dispatch.Breakers;
import dev.reprise.store.queue.Lane;
import dev.reprise.wire.internal.Outcome;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Feeds one transaction's attempts to the breakers of the queues that have them enabled. */
final class BreakerUpdates {
  private final Breakers breakers;
  private final QueueWindows windows;
  private final long now;
  private final Map<Integer, Breaker> locked = new HashMap<>();

  BreakerUpdates(Breakers breakers, QueueWindows windows, Instant now) {
    this.breakers = breakers;
    this.windows = windows;
    this.now = now.toEpochMilli();
  }

  /** Counts the attempt, and gives whether it failed under an open breaker, and so is not spent. */
  boolean holds(Lane lane, Outcome outcome, boolean failedRetryably) {
    QueueWindow window = windows.of(lane.queue());
    Breaker.Settings settings = window == null ? null : window.status().breaker();
    if (settings == null) {
      return false;
    }

    Breaker breaker =
        locked
            .computeIfAbsent(lane.id(), breakers::lock)
            .after(failedRetryably, requireNonNullElse(outcome.startedAt(), now), now, settings);
    locked.put(lane.id(), breaker);
    return failedRetryably && breaker.sparesAttempts(now);
  }

  void save() {
    locked.forEach(breakers::save);
  }
}
