package dev.reprise.worker.internal.link;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;

/**
 * Holds back the failures of jobs that are about to run again here. A scheduler that gets a job's
 * whole series together writes its state once. For one thread, apart from {@link #bytes}.
 */
final class HeldFailures {
  /** With the sender's longest sleep before and after, this is half a second. */
  private static final long HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

  private static final long MAX_BYTES = 32 << 20;

  private record Series(long since, List<PendingOutcome> failures) {}

  private final SequencedMap<String, Series> byTicket = new LinkedHashMap<>();
  private long held;
  private volatile long bytes;

  /** Holds the outcome, or adds it to those that are ready, after its job's earlier ones. */
  void add(PendingOutcome pending, long nanos, List<PendingOutcome> ready) {
    String ticket = pending.outcome().ticket();
    if (pending.mayWait()) {
      byTicket
          .computeIfAbsent(ticket, _ -> new Series(nanos, new ArrayList<>(2)))
          .failures()
          .add(pending);
      held += pending.bytes();
      return;
    }
    Series earlier = byTicket.remove(ticket);
    if (earlier != null) {
      release(earlier, ready);
    }
    ready.add(pending);
  }

  /** Adds to those that are ready what has waited long enough, or takes too much memory. */
  void releaseOld(long nanos, List<PendingOutcome> ready) {
    while (!byTicket.isEmpty()
        && (held > MAX_BYTES || nanos - byTicket.firstEntry().getValue().since() >= HOLD_NANOS)) {
      release(byTicket.pollFirstEntry().getValue(), ready);
    }
    bytes = held;
  }

  /** As of the last {@link #releaseOld}. */
  long bytes() {
    return bytes;
  }

  private void release(Series series, List<PendingOutcome> ready) {
    for (PendingOutcome failure : series.failures()) {
      held -= failure.bytes();
      ready.add(failure);
    }
  }
}
