package dev.reprise.worker.internal.consume;

import dev.reprise.internal.consumer.BoundedConsumer;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the bytes of the jobs that a worker holds, and keeps a share for every partition. */
final class ByteBudget {
  private final long limit;
  private final int queues;
  private final AtomicLong used = new AtomicLong();

  ByteBudget(long limit, int queues) {
    this.limit = limit;
    this.queues = queues;
  }

  void add(long bytes) {
    used.addAndGet(bytes);
  }

  boolean isExceeded() {
    return used.get() > limit;
  }

  /**
   * How much each of a queue's partitions may hold before it is paused. An empty partition takes a
   * job however large, and many could fill the heap so. Far over the limit, a queue that has more
   * than its share therefore reads nothing.
   */
  long allowance(int partitions, long heldByQueue) {
    long all = used.get();
    long share = limit / queues;
    if (all <= limit) {
      return Long.MAX_VALUE;
    }
    boolean farOver = all - limit > limit + BoundedConsumer.MAX_RECORD_BYTES;
    return farOver && heldByQueue > share ? -1 : share / Math.max(1, partitions);
  }
}
