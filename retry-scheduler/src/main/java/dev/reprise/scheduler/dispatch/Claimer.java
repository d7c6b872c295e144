package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.scheduler.runtime.Chores;
import dev.reprise.store.dispatch.Breaker;
import dev.reprise.store.dispatch.Claims;
import dev.reprise.store.dispatch.QueueStatus;
import dev.reprise.store.dispatch.QueueStatus.LaneStatus;
import dev.reprise.store.dispatch.Throttles;
import dev.reprise.store.job.LiveJob;
import dev.reprise.wire.ServiceClock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.stereotype.Component;

/** Claims the waiting jobs that are due soon, as far as each queue's window and limits allow. */
@Component
final class Claimer {
  private static final Duration PAUSE = Duration.ofMillis(10);
  private static final Duration ROUND = Duration.ofMillis(Catch.HORIZON_MILLIS / 2).minus(PAUSE);
  private static final Duration QUIET_ROUND = Duration.ofMillis(750);

  /** Bounds a round, and so the time for which a flood in one queue keeps the others waiting. */
  private static final int MOST_IN_ROUND = 4000;

  private static final int LEAST_SHARE = 200;

  private final Dispatcher dispatcher;
  private final Windows windows;
  private final Claims claims;
  private final Throttles throttles;
  private final ServiceClock clock;

  Claimer(
      Dispatcher dispatcher,
      Windows windows,
      Claims claims,
      Throttles throttles,
      Lease lease,
      Chores chores) {
    this.dispatcher = dispatcher;
    this.windows = windows;
    this.claims = claims;
    this.throttles = throttles;
    clock = lease.clock();
    chores.every("Claiming due jobs", PAUSE, this::round);
  }

  private void round() {
    windows.refresh();
    long horizon = clock.millis() + Catch.HORIZON_MILLIS;
    for (Window window : windows.all()) {
      window.setBacklog(window.isOpen() && window.firstDue() < clock.millis());
    }
    List<Window> due =
        windows.all().stream()
            .filter(window -> window.isOpen() && window.firstDue() <= horizon && window.room() > 0)
            // Schedulers lock limited queues in the same order.
            .sorted(Comparator.comparing(window -> window.status().name()))
            .toList();
    if (due.isEmpty() || !dispatcher.write(into -> claimAll(due, into))) {
      dispatcher.awaitCall(windows.isQuiet() ? QUIET_ROUND : ROUND);
    }
  }

  /** Gives whether a queue could take more at once. */
  private boolean claimAll(List<Window> due, Catch into) {
    boolean more = false;
    int share = Math.max(LEAST_SHARE, MOST_IN_ROUND / due.size());
    for (Window window : due) {
      if (into.lease() != null) {
        int claimed = claimQueue(window, Math.min(share, window.room()), into);
        window.claimed(claimed);
        more |= claimed > share / 2;
      }
    }
    return more;
  }

  private int claimQueue(Window window, int room, Catch into) {
    QueueStatus queue = window.status();
    long now = into.now().toEpochMilli();
    boolean limited = queue.isLimited();
    double rate = requireNonNullElse(queue.ratePerSecond(), Double.POSITIVE_INFINITY);
    var pacer = new Pacer(rate, limited ? throttles.lock(queue.name()) : 0, now * 1000);
    room = Math.min(room, pacer.available());
    if (queue.maxInFlight() != null) {
      room = Math.min(room, queue.maxInFlight() - throttles.dispatched(queue.name()));
    }
    // Under limits, a job that is not due yet would take the turn of one that is.
    long until = limited ? now : now + Catch.HORIZON_MILLIS;
    List<LaneStatus> lanes =
        queue.lanes().stream()
            .filter(lane -> !lane.unhandled() && firstDue(lane) <= until)
            .sorted(Comparator.comparingLong(Claimer::firstDue))
            .toList();
    int claimed = 0;
    for (int i = 0; i < lanes.size() && claimed < room; i++) {
      int share = -Math.floorDiv(claimed - room, lanes.size() - i);
      claimed += claimLane(window, lanes.get(i), until, share, pacer, into);
    }
    if (claimed > 0 && queue.ratePerSecond() != null) {
      throttles.saveQueue(queue.name(), pacer.next());
    }
    return claimed;
  }

  private int claimLane(
      Window window, LaneStatus lane, long until, int share, Pacer queuePacer, Catch into) {
    QueueStatus queue = window.status();
    long now = into.now().toEpochMilli();
    boolean tripped = lane.breaker() != Breaker.State.CLOSED;
    Pacer pacer =
        tripped
            ? new Pacer(
                requireNonNull(queue.breaker()).rate(lane.breaker(), now - lane.breakerSince()),
                throttles.nextRelease(lane.id()),
                now * 1000)
            : new Pacer(Double.POSITIVE_INFINITY, 0, now * 1000);
    var room = new Claims.Room(Math.min(share, pacer.available()), into.freeBytes(queue.name()));
    if (room.jobs() == 0 || room.bytes() <= 0) {
      return 0;
    }
    long from = firstDue(lane) - 1;
    var random = ThreadLocalRandom.current();
    if (lane.breaker() == Breaker.State.OPEN && random.nextBoolean()) {
      // The oldest jobs may all be poison, so half of the probes come from anywhere in the backlog.
      from = random.nextLong(from, until);
    }
    List<LiveJob> jobs = claims.due(requireNonNull(into.lease()), lane.id(), from, until, room);
    for (LiveJob job : jobs) {
      into.add(
          job,
          Math.max(
              window.releaseMicros(job.progress().dueAt()),
              Math.max(queuePacer.take(), pacer.take())));
    }
    if (tripped && !jobs.isEmpty()) {
      throttles.saveLane(lane.id(), pacer.next());
    }
    return jobs.size();
  }

  private static long firstDue(LaneStatus lane) {
    return requireNonNullElse(lane.firstDue(), Long.MAX_VALUE);
  }
}
