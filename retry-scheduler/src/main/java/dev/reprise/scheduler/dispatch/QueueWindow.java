package dev.reprise.scheduler.dispatch;

import dev.reprise.store.dispatch.QueueStatus;
import dev.reprise.store.dispatch.QueueStatus.LaneStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What this scheduler knows of one queue: its controls, its workers, and a window for each type.
 */
public final class QueueWindow {
  private static final long LEAD_MILLIS = 50;
  private static final long BUNCH_MILLIS = 50;

  /**
   * The members of the workers' group.
   *
   * @param slots the attempts that they can run at once
   * @param followPulse whether all of them hold a job until it is due
   */
  record Workers(Set<String> ids, int slots, boolean followPulse) {}

  private final Map<Integer, TypeWindow> types = new ConcurrentHashMap<>();
  private volatile QueueStatus status;
  private volatile Workers workers = new Workers(Set.of(), 0, false);
  private volatile boolean topicsExist;
  private volatile boolean limited;
  private volatile int busyTypes = 1;

  QueueWindow(QueueStatus status) {
    this.status = status;
  }

  public QueueStatus status() {
    return status;
  }

  public TypeWindow type(int lane) {
    TypeWindow known = types.get(lane);
    return known != null ? known : types.computeIfAbsent(lane, _ -> new TypeWindow(this));
  }

  /** The earliest due time among the waiting jobs of the types that workers know. */
  public long firstDue() {
    return types.values().stream()
        .filter(type -> !type.isUnhandled())
        .mapToLong(TypeWindow::firstDue)
        .reduce(Long.MAX_VALUE, Math::min);
  }

  /** Whether jobs may be published at all. */
  public boolean isOpen() {
    return !status.paused() && slots() > 0 && topicsExist;
  }

  /** Whether jobs may be claimed with no look at the queue's limits. */
  boolean isFree() {
    return !limited && isOpen();
  }

  public int slots() {
    return workers.slots();
  }

  int busyTypes() {
    return busyTypes;
  }

  void update(QueueStatus read, boolean topics, long now) {
    status = read;
    topicsExist = topics;
    limited = read.isLimited();
    Map<Integer, LaneStatus> lanes = new HashMap<>();
    read.lanes().forEach(lane -> lanes.put(lane.id(), lane));
    lanes.keySet().forEach(this::type);
    types.forEach((lane, type) -> type.update(lanes.get(lane), now));
    types.values().removeIf(TypeWindow::isIdle);
    busyTypes = (int) Math.max(1, read.lanes().stream().filter(l -> l.dispatched() > 0).count());
  }

  void setWorkers(Workers present) {
    if (!workers.ids().containsAll(present.ids())) {
      types.values().forEach(TypeWindow::probeNow);
    }
    workers = present;
  }

  /**
   * When to publish a job that is due at this time. Workers that hold jobs until they are due get
   * them ahead and in bunches, which takes Kafka's latency out of lateness and saves most requests.
   */
  long releaseMicros(long dueAt) {
    return 1000 * (workers.followPulse() ? dueAt - dueAt % BUNCH_MILLIS - LEAD_MILLIS : dueAt);
  }
}
