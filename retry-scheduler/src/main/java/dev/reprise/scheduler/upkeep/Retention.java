package dev.reprise.scheduler.upkeep;

import dev.reprise.scheduler.runtime.SchedulerProperties;
import dev.reprise.store.Database;
import dev.reprise.store.job.Deletions;
import dev.reprise.store.upkeep.Statistics;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Deletes what has been kept for long enough. */
@Component
public final class Retention {
  private static final int BATCH = 5000;

  /** One table's deletion of the jobs that ended in a period. */
  private interface Expiry {
    Optional<Instant> expire(Instant from, Instant before, int limit);
  }

  private final Database database;
  private final Deletions deletions;
  private final Statistics statistics;
  private final SchedulerProperties properties;

  Retention(
      Database database,
      Deletions deletions,
      Statistics statistics,
      SchedulerProperties properties) {
    this.database = database;
    this.deletions = deletions;
    this.statistics = statistics;
    this.properties = properties;
  }

  public void expireJobs() {
    expire(deletions::expireFinished, properties.finishedKept());
    properties.deadKept().ifPresent(kept -> expire(deletions::expireDead, kept));
  }

  /** Each batch starts where the last ended, so as not to pass over its index entries again. */
  private void expire(Expiry expiry, Duration kept) {
    Instant before = database.now().minus(kept);
    Optional<Instant> reached = Optional.of(Instant.EPOCH);
    while (reached.isPresent() && !Thread.currentThread().isInterrupted()) {
      Instant from = reached.get();
      reached = database.write(now -> expiry.expire(from, before, BATCH));
    }
  }

  public void sweep() {
    statistics.expireActivity();
    Optional<Long> reached = Optional.of(Long.MIN_VALUE);
    while (reached.isPresent() && !Thread.currentThread().isInterrupted()) {
      long after = reached.get();
      reached = database.write(now -> deletions.sweepTraces(after, BATCH));
    }
  }
}
