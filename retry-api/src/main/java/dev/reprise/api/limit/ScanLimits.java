package dev.reprise.api.limit;

import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Keeps scans of jobs' content from taking what dispatch and other searches need. */
@Component
public final class ScanLimits {
  private final Lock turn = new ReentrantLock(true);
  private final Permits wholeScans;

  ScanLimits(HikariDataSource pool) {
    // Half of the room for searches, so that the search box still answers.
    wholeScans = new Permits(Math.ceilDiv(pool.getMaximumPoolSize(), 8), "scans");
  }

  /** Runs one batch at a time, so all scans together take one processor and one batch of memory. */
  public <T> T inTurn(Supplier<T> batch) {
    turn.lock();
    try {
      return batch.get();
    } finally {
      turn.unlock();
    }
  }

  /** Runs a scan that lasts until it has seen every job, or refuses the request with a 503. */
  public <T> T whole(Supplier<T> scan) {
    wholeScans.take(1, Permits.BRIEF);
    try {
      return scan.get();
    } finally {
      wholeScans.giveBack(1);
    }
  }
}
