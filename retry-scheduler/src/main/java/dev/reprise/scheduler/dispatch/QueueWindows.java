package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.store.dispatch.QueueStatus;
import dev.reprise.store.dispatch.QueueStatusQuery;
import dev.reprise.wire.internal.ServiceClock;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Every queue's window, as of the last reading. */
@Component
public final class QueueWindows {
  /** A job stored with an earlier due time than its lane's floor is found within this time. */
  private static final long FLOOR_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** A transaction that is still open may yet store a job that was due this long ago. */
  private static final long FLOOR_MARGIN_MILLIS = 2000;

  private final QueueStatusQuery statuses;
  private final TopicCatalog catalog;
  private final ServiceClock clock;
  private final Map<String, QueueWindow> windows = new ConcurrentHashMap<>();
  private final Map<Integer, Long> floors = new HashMap<>();

  private long sweptAt = System.nanoTime();

  QueueWindows(QueueStatusQuery statuses, TopicCatalog catalog, Lease lease) {
    this.statuses = statuses;
    this.catalog = catalog;
    clock = lease.clock();
  }

  /** Null for a queue that is newer than the last reading. */
  public @Nullable QueueWindow of(String queue) {
    return windows.get(queue);
  }

  Collection<QueueWindow> all() {
    return windows.values();
  }

  /** For the claimer's thread alone. */
  void refresh() {
    if (System.nanoTime() - sweptAt > FLOOR_NANOS) {
      sweptAt = System.nanoTime();
      floors.clear();
    }
    long recent = clock.millis() - FLOOR_MARGIN_MILLIS;
    Collection<QueueStatus> queues = statuses.take(floors);
    floors.clear();

    for (QueueStatus queue : queues) {
      QueueWindow window = windows.computeIfAbsent(queue.name(), name -> new QueueWindow(queue));
      // A mistyped queue has no worker, and so makes no topics.
      window.update(queue, window.slots() > 0 && catalog.provide(queue.name()), clock.millis());
      // Workers hand a paused queue's jobs back, with their old due times.
      if (window.isOpen()) {
        for (QueueStatus.LaneStatus lane : queue.lanes()) {
          floors.put(lane.id(), Math.min(recent, requireNonNullElse(lane.firstDue(), recent) - 1));
        }
      }
    }
  }
}
