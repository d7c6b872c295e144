package dev.reprise.scheduler.runtime;

import dev.reprise.wire.internal.Outage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets one consumer's work into Postgres. It waits out an outage, however long, and halves a batch
 * that keeps failing until the record at fault is alone and can be kept dead.
 */
final class BatchWriter {
  private static final Logger LOG = LoggerFactory.getLogger(BatchWriter.class);
  private static final Duration AFTER_OUTAGE = Duration.ofMillis(500);

  /** How often in a row a record must fail alone, or a batch for a cause that names no record. */
  private static final int TRIES = 3;

  private final BatchHandler handler;
  private final Outage outage;
  private final BooleanSupplier stopped;
  private long keptDead;

  BatchWriter(BatchHandler handler, Outage outage, BooleanSupplier stopped) {
    this.handler = handler;
    this.outage = outage;
    this.stopped = stopped;
  }

  /** Stores the records in their order. Gives false if the consumer was stopped first. */
  boolean write(List<ConsumerRecord<byte[], byte[]>> records) {
    if (records.size() == 1) {
      return writeAlone(records.getFirst());
    }
    // Halves also help a batch that is merely too slow for a timeout, and cost an outage nothing.
    for (int tries = 0; tries < TRIES && !stopped.getAsBoolean(); tries++) {
      Throwable error = attempt(() -> handler.handle(records));
      if (error == null) {
        return true;
      }
      if (RecordFaults.mayBeDueToRecord(error)) {
        break;
      }
      reportAndPause(error);
    }
    int half = records.size() / 2;
    return !stopped.getAsBoolean()
        && write(records.subList(0, half))
        && write(records.subList(half, records.size()));
  }

  private boolean writeAlone(ConsumerRecord<byte[], byte[]> record) {
    int faults = 0;
    while (!stopped.getAsBoolean()) {
      Throwable error = attempt(() -> handler.handle(List.of(record)));
      if (error == null) {
        return true;
      }
      if (!RecordFaults.mayBeDueToRecord(error)) {
        faults = 0;
        reportAndPause(error);
      } else if (++faults >= TRIES && keepDead(record, Outage.describe(error))) {
        return true;
      }
    }
    return false;
  }

  /** The cause may quote the record, so it goes into the job and not into the log. */
  private boolean keepDead(ConsumerRecord<byte[], byte[]> record, String cause) {
    Throwable error = attempt(() -> handler.keepDead(record, cause));
    if (error != null) {
      reportAndPause(error);
      return false;
    }
    // A flood of them gets a line for the first, the second, the fourth and so on.
    if (Long.bitCount(++keptDead) == 1) {
      LOG.warn(
          "Offset {} of {}-{} cannot be stored, and its job is kept dead ({} so far)",
          record.offset(),
          record.topic(),
          record.partition(),
          keptDead);
    }
    return true;
  }

  /**
   * Repeats the work until it succeeds. Gives false if the consumer was stopped first. A long
   * outage costs the consumer its partitions.
   */
  boolean insist(Runnable work) {
    for (Throwable error = attempt(work); error != null; error = attempt(work)) {
      if (stopped.getAsBoolean()) {
        return false;
      }
      reportAndPause(error);
    }
    return true;
  }

  /** Gives the failure, if there is one. A stack overflows on deeply nested input. */
  private @Nullable Throwable attempt(Runnable work) {
    try {
      work.run();
      outage.succeeded();
      return null;
    } catch (RuntimeException | StackOverflowError e) {
      return e;
    }
  }

  private void reportAndPause(Throwable error) {
    if (!stopped.getAsBoolean()) {
      outage.failed(error);
      LockSupport.parkNanos(AFTER_OUTAGE.toNanos());
    }
  }
}
