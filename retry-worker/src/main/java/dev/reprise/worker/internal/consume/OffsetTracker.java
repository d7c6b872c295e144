package dev.reprise.worker.internal.consume;

import static java.util.stream.Collectors.toMap;

import dev.reprise.worker.internal.consume.Checkpoint.Span;
import dev.reprise.worker.internal.run.Delivery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished offsets of one partition during one assignment. Finished ones take no memory, so a
 * slow job may stay at the head while millions pass it. Not safe for threads.
 */
final class OffsetTracker {
  /** Time for a lent job's outcome to reach a scheduler after the job has timed out. */
  private static final long LENDING_GRACE_MILLIS = 10_000;

  private final List<TrackedRecord> entries = new ArrayList<>();
  private final Deque<Span> inherited;

  /** Made on demand, since only a dispatch that is published again needs it. */
  private @Nullable Map<String, TrackedRecord> byTicket;

  private long lentUntil;
  private long next;
  private long bytes;

  OffsetTracker(Checkpoint start) {
    inherited = new ArrayDeque<>(start.spans());
    lentUntil = start.lentUntil();
    next = start.offset();
  }

  /** Whether the offset was passed before, which means that the log has been cut or replaced. */
  boolean hasPassed(long offset) {
    return offset < next;
  }

  /** What earlier owners recorded about the next offset to be added or skipped. */
  Mark markOf(long offset) {
    while (!inherited.isEmpty() && inherited.element().end() <= offset) {
      inherited.remove();
    }
    return inherited.isEmpty() ? Mark.OPEN : inherited.element().mark();
  }

  void skip(long offset) {
    next = offset + 1;
  }

  void add(TrackedRecord entry) {
    entries.add(entry);
    if (byTicket != null) {
      byTicket.putIfAbsent(entry.ticket, entry);
    }
    bytes += entry.bytes;
    next = entry.offset + 1;
  }

  /** The first unfinished record with this ticket. */
  @Nullable TrackedRecord find(String ticket) {
    if (byTicket == null) {
      byTicket =
          entries.stream().collect(toMap(e -> e.ticket, e -> e, (first, _) -> first, HashMap::new));
    }
    return byTicket.get(ticket);
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  long bytes() {
    return bytes;
  }

  /** Forgets what is finished. A lent job counts as that once its time is up. */
  void sweep(long now) {
    byTicket = null;
    entries.removeIf(entry -> {
      boolean finished = entry.delivery.isDone() || (entry.mark == Mark.LENT && now > lentUntil);
      bytes -= finished ? entry.bytes : 0;
      return finished;
    });
  }

  /** Keeps every job from starting that has not. */
  void withdraw() {
    entries.forEach(entry -> entry.delivery.withdraw());
  }

  /** Whether a job that was started during this assignment is still under way. */
  boolean isBusy() {
    return entries.stream().anyMatch(e -> e.mark != Mark.LENT && e.delivery.isUnderWay());
  }

  /** The deliveries of the jobs under way, by offset. */
  Map<Long, Delivery> underWay() {
    return entries.stream()
        .filter(entry -> entry.delivery.isUnderWay())
        .collect(toMap(entry -> entry.offset, entry -> entry.delivery));
  }

  /** What to commit while keeping the partition. */
  Checkpoint progress() {
    return checkpoint(true, entry -> entry.mark);
  }

  /** What to commit on letting the partition go, after {@link #withdraw}. */
  Checkpoint handover() {
    return checkpoint(false, this::markForHandover);
  }

  private Mark markForHandover(TrackedRecord entry) {
    if (entry.delivery.isUnderWay()) {
      lentUntil = Math.max(lentUntil, entry.delivery.endsBy() + LENDING_GRACE_MILLIS);
      return Mark.LENT;
    }
    return entry.delivery.isDone() ? Mark.FINISHED : entry.mark.unstarted();
  }

  private Checkpoint checkpoint(boolean owned, Function<TrackedRecord, Mark> marks) {
    long start = entries.isEmpty() ? next : entries.getFirst().offset;
    var spans = new Spans(start);
    for (TrackedRecord entry : entries) {
      spans.extend(entry.offset, Mark.FINISHED);
      spans.extend(entry.offset + 1, marks.apply(entry));
    }
    spans.extend(next, Mark.FINISHED);
    inherited.forEach(span -> spans.extend(span.end(), span.mark()));
    return new Checkpoint(start, owned, lentUntil, spans.finish());
  }

  /** Joins neighbours that have the same mark. */
  private static final class Spans {
    private final List<Span> closed = new ArrayList<>();
    private long end;
    private @Nullable Mark mark;

    Spans(long start) {
      end = start;
    }

    void extend(long to, Mark with) {
      if (to > end) {
        if (mark != null && mark != with) {
          closed.add(new Span(end, mark));
        }
        end = to;
        mark = with;
      }
    }

    List<Span> finish() {
      if (mark != null && mark != Mark.OPEN) {
        closed.add(new Span(end, mark));
      }
      return closed;
    }
  }
}
