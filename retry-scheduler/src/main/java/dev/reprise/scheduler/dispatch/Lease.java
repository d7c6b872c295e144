package dev.reprise.scheduler.dispatch;

import dev.reprise.policy.internal.Durations;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.store.Database;
import dev.reprise.store.dispatch.Leases;
import dev.reprise.wire.internal.ServiceClock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * This scheduler's lease, and the database's clock, which each renewal reads. The jobs of a lease
 * that runs out are inherited by a live one.
 */
@Component
public final class Lease {
  private static final Duration TERM = Duration.ofSeconds(5);

  /**
   * After an outage every lease has run out. Their holders get this long to mark what they
   * published.
   */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(3);

  private record Held(int id, long steadySince, long renewedAt) {}

  private final Database database;
  private final Leases leases;
  private final ServiceClock clock = new ServiceClock();
  private final TopicCatalog catalog;
  private final AtomicReference<@Nullable Held> held = new AtomicReference<>();

  Lease(Database database, Leases leases, TopicCatalog catalog) {
    this.database = database;
    this.catalog = catalog;
    this.leases = leases;
  }

  public ServiceClock clock() {
    return clock;
  }

  /** Whether the lease has just been renewed, which takes both Postgres and Kafka. */
  public boolean isHeld() {
    return id() != null;
  }

  /** The lease's id, while no one can have taken it for expired. */
  @Nullable Integer id() {
    Held now = held.get();
    return now != null && isFresh(now) ? now.id() : null;
  }

  /**
   * The age past which another's lease is over. Until the grace has passed, only one given up is.
   */
  Duration termOfOthers() {
    Held now = held.get();
    return now != null && System.nanoTime() - now.steadySince() > GRACE_NANOS
        ? TERM
        : Durations.MAX;
  }

  /** Lets the lease run out, because it may hold claims that this scheduler does not know of. */
  void abandon() {
    held.set(null);
  }

  void giveUp() {
    Held last = held.getAndSet(null);
    if (last != null) {
      leases.giveUp(last.id());
    }
  }

  public void renew() {
    // A scheduler that cannot publish must leave its jobs to one that can.
    if (!catalog.isReachable()) {
      return;
    }
    Held before = held.get();
    long asked = System.nanoTime();
    // A lease that has lapsed may have lost jobs to another, so it is never taken up again.
    Held kept = before != null && isFresh(before) ? before : new Held(leases.take(), asked, asked);
    boolean renewed = leases.renew(kept.id());
    // Asked for on its own, since a write's answer waits for the disk.
    clock.observe(database.now());
    held.compareAndSet(before, renewed ? new Held(kept.id(), kept.steadySince(), asked) : null);
  }

  private static boolean isFresh(Held lease) {
    return System.nanoTime() - lease.renewedAt() < TERM.toNanos();
  }
}
