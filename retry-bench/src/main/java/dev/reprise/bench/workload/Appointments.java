package dev.reprise.bench.workload;

import dev.reprise.bench.Figures;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Values;
import dev.reprise.embedded.Waits;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;

/** A steady stream of jobs with due times, and how late their handlers start. */
final class Appointments {
  static final String P99 = "lateness p99, ms";

  private final Latencies lateness = new Latencies();
  private final AtomicInteger early = new AtomicInteger();
  private final AtomicInteger kept = new AtomicInteger();

  /**
   * Schedules jobs numbered from {@code first} at an even rate, while {@code more} is true of the
   * count so far, and returns that count.
   */
  int make(Engine engine, int first, int perSecond, LongSupplier waitMillis, IntPredicate more) {
    long start = System.nanoTime();
    int made = 0;
    for (; more.test(made); made++) {
      Waits.untilNanoTime(start + made * 1_000_000_000L / perSecond);
      // Whole milliseconds, which every engine can store exactly.
      long due = System.currentTimeMillis() + waitMillis.getAsLong();
      byte[] value = Values.of(first + made, Values.USUAL_SIZE);
      ByteBuffer.wrap(value).putLong(Integer.BYTES, due);
      engine.schedule(value, Instant.ofEpochMilli(due));
    }
    return made;
  }

  /** Called first thing in a job's handler. */
  void keep(byte[] value) {
    Instant now = Instant.now();
    Instant due = Instant.ofEpochMilli(ByteBuffer.wrap(value).getLong(Integer.BYTES));
    if (now.isBefore(due)) {
      early.incrementAndGet();
    } else {
      lateness.recordNanos(Duration.between(due, now).toNanos());
    }
    kept.incrementAndGet();
  }

  int kept() {
    return kept.get();
  }

  Figures addTo(Figures figures) {
    return figures
        .and("lateness p50, ms", lateness.percentile(50))
        .and(P99, lateness.percentile(99))
        .and("lateness max, ms", lateness.percentile(100))
        .and("jobs run early", early.get());
  }
}
