package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.Database;
import dev.reprise.store.dispatch.Leases;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Runs the transactions that may claim jobs, and sees that what they claim is published. */
@Component
public final class Dispatcher {
  private final Database database;
  private final Leases leases;
  private final Lease lease;
  private final QueueWindows windows;
  private final InFlightJobs inFlight;
  private final Publisher publisher;
  private final Semaphore calls = new Semaphore(0);

  Dispatcher(
      Database database,
      Leases leases,
      Lease lease,
      QueueWindows windows,
      InFlightJobs inFlight,
      Publisher publisher) {
    this.database = database;
    this.leases = leases;
    this.lease = lease;
    this.windows = windows;
    this.inFlight = inFlight;
    this.publisher = publisher;
  }

  /** Like {@link Database#write}. */
  public <T> T write(Function<ClaimBatch, T> work) {
    record Done<T>(T result, ClaimBatch claims) {}
    var committing = new AtomicBoolean();
    Done<T> done;
    try {
      done =
          database.write(now -> {
            var claims = new ClaimBatch(lease, now, windows, inFlight);
            T result = work.apply(claims);
            if (!claims.claimed().isEmpty()) {
              committing.set(true);
              if (!leases.hold(requireNonNull(claims.lease()))) {
                throw new IllegalStateException("The scheduler's lease ran out");
              }
            }
            return new Done<>(result, claims);
          });
    } catch (RuntimeException | Error e) {
      if (committing.get()) {
        // The commit may have happened all the same.
        lease.abandon();
      }
      throw e;
    }
    done.claims().claimed().forEach(publisher::schedule);
    if (done.claims().passedOver()) {
      callClaimer();
    }
    return done.result();
  }

  /** Has the claimer look for due jobs now, not at its next round. */
  public void callClaimer() {
    if (calls.availablePermits() == 0) {
      calls.release();
    }
  }

  void awaitCall(Duration longest) {
    try {
      if (calls.tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS)) {
        calls.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
