package dev.reprise.worker.internal.run;

import dev.reprise.wire.internal.Dispatch;
import java.util.concurrent.TimeUnit;

/**
 * Remembers which attempts have just started or been returned, since a scheduler that crashes may
 * publish one twice. It is a table of hashes of a fixed size, in which a newer attempt may displace
 * an older one.
 */
final class RecentTickets {
  private static final int BITS = 18;

  /** Short, because an attempt whose outcome was lost is rightly sent again. */
  private static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** Each hash is followed by the time of its attempt's start. */
  private final long[] table = new long[2 << BITS];

  /** False if this attempt has just been claimed before. */
  synchronized boolean claim(Dispatch job, long nanos) {
    long hash = hash(job);
    int place = place(hash);
    if (holds(hash, nanos)) {
      return false;
    }
    table[place] = hash;
    table[place + 1] = nanos;
    return true;
  }

  synchronized boolean isClaimed(Dispatch job, long nanos) {
    return holds(hash(job), nanos);
  }

  private boolean holds(long hash, long nanos) {
    int place = place(hash);
    return table[place] == hash && nanos - table[place + 1] < MEMORY_NANOS;
  }

  private static int place(long hash) {
    return (int) (hash >>> (Long.SIZE - BITS)) * 2;
  }

  private static long hash(Dispatch job) {
    long hash = ((long) (job.queue().hashCode() + job.attempt()) << 32) + job.id().hashCode();
    String ticket = job.ticket();
    for (int i = 0; i < ticket.length(); i++) {
      hash = (Long.rotateLeft(hash, 23) ^ ticket.charAt(i)) * 0x9E3779B97F4A7C15L;
    }
    return hash | 1;
  }
}
