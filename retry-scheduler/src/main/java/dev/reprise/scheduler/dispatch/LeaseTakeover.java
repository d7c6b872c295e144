package dev.reprise.scheduler.dispatch;

import dev.reprise.store.dispatch.Claims;
import dev.reprise.store.dispatch.Leases;
import dev.reprise.store.job.LiveJob;
import java.util.List;
import org.springframework.stereotype.Component;

/** Takes over the claims of schedulers that have stopped. They may have been published or not. */
@Component
public final class LeaseTakeover {
  private static final int BATCH = 5000;

  private final Dispatcher dispatcher;
  private final Lease lease;
  private final Leases leases;
  private final Claims claims;

  LeaseTakeover(Dispatcher dispatcher, Lease lease, Leases leases, Claims claims) {
    this.dispatcher = dispatcher;
    this.lease = lease;
    this.leases = leases;
    this.claims = claims;
  }

  public void run() {
    boolean more = leases.anyExpired(lease.termOfOthers());
    while (more) {
      more = dispatcher.write(this::inherit);
    }
  }

  private boolean inherit(ClaimBatch into) {
    long bytes = into.freeBytes() / 2;
    Integer own = into.lease();
    Integer expired = leases.lockExpired(lease.termOfOthers()).orElse(null);
    if (own == null || expired == null || expired.equals(own) || bytes <= 0) {
      return false;
    }
    List<LiveJob> jobs = claims.inherit(own, expired, BATCH, bytes);
    jobs.forEach(into::inherit);
    if (jobs.isEmpty()) {
      leases.remove(expired);
    }
    return true;
  }
}
