package dev.reprise.bench.workload;

import dev.reprise.bench.engine.Values;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Counts the runs of one round's jobs, which are numbered on from those of the round before. */
final class RunCounter {
  static final RunCounter NONE = new RunCounter(0, 0, job -> 0);

  private final int first;
  private final IntUnaryOperator runsOf;
  private final AtomicIntegerArray runs;
  private final CountDownLatch unfinished;
  private final LongAdder executions = new LongAdder();

  private RunCounter(int first, int jobs, IntUnaryOperator runsOf) {
    this.first = first;
    this.runsOf = runsOf;
    this.runs = new AtomicIntegerArray(jobs);
    this.unfinished = new CountDownLatch(jobs);
  }

  /** The tally of the next round. */
  RunCounter next(int jobs, int runsEach) {
    return next(jobs, job -> runsEach);
  }

  /** The same, for jobs whose count of runs depends on their number. */
  RunCounter next(int jobs, IntUnaryOperator runsOf) {
    return new RunCounter(first + runs.length(), jobs, runsOf);
  }

  int first() {
    return first;
  }

  long executions() {
    return executions.sum();
  }

  /** Counts a run, and tells whether it is the job's last. */
  boolean count(byte[] value) {
    // Counted first, so that a job from another round fails the check even though this throws.
    executions.increment();
    int job = Values.jobOf(value);
    int run = runs.incrementAndGet(job - first);
    int last = runsOf.applyAsInt(job);
    if (run == last) {
      unfinished.countDown();
    }
    return run >= last;
  }

  /** Waits for every job's last run, and throws if a minute passes with no run at all. */
  void await() throws InterruptedException {
    for (long seen = executions(); !unfinished.await(1, TimeUnit.MINUTES); seen = executions()) {
      if (seen == executions()) {
        throw new IllegalStateException(unfinished.getCount() + " jobs never had their last run");
      }
    }
  }

  /** Throws unless each job ran exactly as often as it should have. */
  void check() {
    long expected = IntStream.range(first, first + runs.length()).map(runsOf).asLongStream().sum();
    if (unfinished.getCount() != 0 || executions() != expected) {
      throw new IllegalStateException(
          "%d runs instead of %d, and %d jobs unfinished"
              .formatted(executions(), expected, unfinished.getCount()));
    }
  }
}
