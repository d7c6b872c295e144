package dev.reprise.worker.internal.consume;

import dev.reprise.worker.internal.run.Delivery;

/** A record that has been read and is not yet finished. */
final class TrackedRecord {
  /** About what the objects around a record take. */
  private static final int OVERHEAD = 512;

  final long offset;
  final String ticket;
  final int bytes;
  final Delivery delivery;
  Mark mark;

  TrackedRecord(long offset, String ticket, int payloadBytes, Mark mark, Delivery delivery) {
    this.offset = offset;
    this.ticket = ticket;
    this.bytes = payloadBytes + OVERHEAD;
    this.mark = mark;
    this.delivery = delivery;
  }

  /** Whether this worker has nothing more to do for it. */
  boolean isOver() {
    return delivery.isDone() || delivery.isWithdrawn();
  }
}
