package dev.reprise.scheduler.dispatch;

import dev.reprise.scheduler.runtime.Chores;
import dev.reprise.store.dispatch.Claims;
import dev.reprise.store.dispatch.Leases;
import dev.reprise.store.job.LiveJob;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Takes over the claims of schedulers that have stopped. They may have been published or not. */
@Component
final class LeaseTakeover {
  private static final int BATCH = 5000;

  /** A lease that is this old has missed a renewal. */
  private static final Duration SILENCE = Duration.ofMillis(1500);

  private final Dispatcher dispatcher;
  private final Lease lease;
  private final Leases leases;
  private final Claims claims;
  private final Flights flights;
  private final Windows windows;

  LeaseTakeover(
      Dispatcher dispatcher,
      Lease lease,
      Leases leases,
      Claims claims,
      Flights flights,
      Windows windows,
      Chores chores) {
    this.dispatcher = dispatcher;
    this.lease = lease;
    this.leases = leases;
    this.claims = claims;
    this.flights = flights;
    this.windows = windows;
    chores.every(
        "Taking over from stopped schedulers",
        Duration.ofSeconds(1),
        Chores.SELDOM,
        this::inheritAll);
  }

  private void inheritAll() {
    if (!leases.anyExpired(SILENCE)) {
      return;
    }
    windows.all().forEach(Window::widenForTakeover);
    boolean more = leases.anyExpired(lease.termOfOthers());
    while (more) {
      more = dispatcher.write(this::inherit);
    }
  }

  private boolean inherit(Catch into) {
    var room = new Claims.Room(BATCH, flights.freeBytes() / 2);
    Integer own = into.lease();
    Integer expired = leases.lockExpired(lease.termOfOthers()).orElse(null);
    if (own == null || expired == null || expired.equals(own) || room.bytes() <= 0) {
      return false;
    }
    List<LiveJob> jobs = claims.inherit(own, expired, room);
    jobs.forEach(job -> into.add(job, job.progress().dueAt() * 1000));
    if (jobs.isEmpty()) {
      leases.remove(expired);
    }
    return true;
  }
}
