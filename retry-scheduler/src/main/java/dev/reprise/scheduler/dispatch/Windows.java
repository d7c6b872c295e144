package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.scheduler.runtime.Bustle;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.store.dispatch.QueueStatus;
import dev.reprise.store.dispatch.Survey;
import dev.reprise.wire.ServiceClock;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Every queue's window, as of the last survey. */
@Component
public final class Windows {
  /** A job stored with an earlier due time than its lane's floor is found within this time. */
  private static final long FLOOR_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** A transaction that is still open may yet store a job that was due this long ago. */
  private static final long FLOOR_MARGIN_MILLIS = 2000;

  private static final long SOON_MILLIS = 2000;

  private final Survey survey;
  private final TopicCatalog catalog;
  private final ServiceClock clock;
  private final Bustle bustle;
  private final Map<String, Window> windows = new ConcurrentHashMap<>();
  private final Map<Integer, Long> floors = new HashMap<>();
  private volatile boolean quiet;
  private long sweptAt = System.nanoTime();

  Windows(Survey survey, TopicCatalog catalog, Lease lease, Bustle bustle) {
    this.survey = survey;
    this.catalog = catalog;
    clock = lease.clock();
    this.bustle = bustle;
  }

  /** Null for a queue that is newer than the last survey. */
  public @Nullable Window of(String queue) {
    return windows.get(queue);
  }

  /** Whether it was quiet at the last survey, so that the next one may be long in coming. */
  boolean isQuiet() {
    return quiet;
  }

  Collection<Window> all() {
    return windows.values();
  }

  /** For the claimer's thread alone. */
  void refresh() {
    if (System.nanoTime() - sweptAt > FLOOR_NANOS) {
      sweptAt = System.nanoTime();
      floors.clear();
    }
    long recent = clock.millis() - FLOOR_MARGIN_MILLIS;
    Collection<QueueStatus> queues = survey.take(floors);
    floors.clear();
    long soon = clock.millis() + SOON_MILLIS;
    boolean work = false;
    for (QueueStatus queue : queues) {
      Window window = windows.computeIfAbsent(queue.name(), name -> new Window(queue));
      work |=
          queue.dispatched() > 0
              || queue.firstDue() < soon
              || queue.paused() != window.status().paused();
      window.update(queue, catalog.provide(queue.name()));
      // Workers hand a paused queue's jobs back, with their old due times.
      if (window.isOpen()) {
        for (QueueStatus.LaneStatus lane : queue.lanes()) {
          floors.put(lane.id(), Math.min(recent, requireNonNullElse(lane.firstDue(), recent) - 1));
        }
      }
    }
    if (work) {
      bustle.stir();
    }
    quiet = bustle.isQuiet();
  }
}
