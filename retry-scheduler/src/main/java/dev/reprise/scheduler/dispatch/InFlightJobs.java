package dev.reprise.scheduler.dispatch;

import dev.reprise.store.job.LiveJob;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The jobs that this scheduler holds in memory. An outcome that finds its job here needs no read
 * from Postgres, and a job whose outcome comes quickly needs no write on dispatch.
 */
@Component
public final class InFlightJobs {
  /** What a job takes besides its payload. */
  private static final int OVERHEAD = 600;

  private final long budget = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);
  private final Map<Ticket, InFlightJob> jobs = new ConcurrentHashMap<>();
  private final Map<String, AtomicLong> bytesOfQueues = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();

  /** The job as it was claimed. It may since have changed in the database. */
  public @Nullable LiveJob find(Ticket ticket) {
    InFlightJob flight = jobs.get(ticket);
    return flight == null ? null : flight.job();
  }

  /** Notes the attempts that a job has made while it stays with its worker. */
  public void update(LiveJob kept) {
    InFlightJob flight = jobs.get(Ticket.of(kept.progress()));
    if (flight != null) {
      flight.update(kept.progress());
    }
  }

  public void remove(Ticket ticket) {
    end(jobs.remove(ticket));
  }

  void remove(InFlightJob flight) {
    if (jobs.remove(Ticket.of(flight.job().progress()), flight)) {
      end(flight);
    }
  }

  void add(InFlightJob flight) {
    count(flight, 1);
    end(jobs.put(Ticket.of(flight.job().progress()), flight));
  }

  Collection<InFlightJob> all() {
    return jobs.values();
  }

  long bytesOf(String queue) {
    return counterOf(queue).get();
  }

  long freeBytes() {
    return budget - bytes.get();
  }

  private void end(@Nullable InFlightJob flight) {
    if (flight != null) {
      flight.end();
      count(flight, -1);
    }
  }

  private void count(InFlightJob flight, int sign) {
    long change = sign * ((long) flight.job().progress().size() + OVERHEAD);
    bytes.addAndGet(change);
    counterOf(flight.job().job().lane().queue()).addAndGet(change);
  }

  private AtomicLong counterOf(String queue) {
    return bytesOfQueues.computeIfAbsent(queue, name -> new AtomicLong());
  }
}
