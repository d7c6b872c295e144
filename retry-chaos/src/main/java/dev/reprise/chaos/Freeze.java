package dev.reprise.chaos;

import java.time.Duration;

/** A process was stopped between these times. */
record Freeze(long process, long from, long until) {
  /** How long a thawed worker may take to start the runs that it held. */
  private static final long WAKING_NANOS = Duration.ofSeconds(2).toNanos();

  /**
   * Whether this freeze can be why the run started after its limit. Nobody outside a worker sees
   * when it takes a job, so the job must at least have been sent before the freeze.
   */
  boolean delayed(Run run, long sentAt, long limit) {
    return run.worker() == process
        && sentAt < from
        && from < limit
        && run.start() < until + WAKING_NANOS;
  }
}
