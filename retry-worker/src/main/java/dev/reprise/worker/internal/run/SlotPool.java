package dev.reprise.worker.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands out one queue's slots, and starts a thread for each call that gets one.
 *
 * <p>A slot cannot be taken back from a handler that hangs. So where a queue has several types, no
 * type gets the last tenth, and out of that tenth one slot stays free for each type that is idle.
 */
final class SlotPool {
  /** Which calls may start, slots allowing. */
  enum Gate {
    OPEN,
    SUSPECTS_ONLY,
    CLOSED
  }

  private static final Logger LOG = LoggerFactory.getLogger(SlotPool.class);

  /** Half of the second within which another type must be able to start. */
  private static final long STUCK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final int size;
  private final int reserve;
  private final Executor threads;
  private final Supplier<Gate> gate;
  private final Consumer<Call> body;
  private final List<Call> running = new ArrayList<>();
  private final List<SlotShare> waiting = new ArrayList<>();
  private int idleTypes;
  private long starts;

  /** The body, or whatever ends the call later, must release or put back each call exactly once. */
  SlotPool(int size, int types, Executor threads, Supplier<Gate> gate, Consumer<Call> body) {
    this.size = size;
    this.threads = threads;
    this.gate = gate;
    this.body = body;
    idleTypes = types;
    reserve = types > 1 && size > 1 ? Math.max(1, size / 10) : 0;
  }

  /** Takes calls, and starts whatever may start. */
  void add(List<Call> calls) {
    List<Call> granted;
    synchronized (this) {
      calls.forEach(this::enqueue);
      granted = grant();
    }
    start(granted);
  }

  /** Frees the slot of a call that has ended. */
  void release(Call call, long nanos) {
    List<Call> granted;
    synchronized (this) {
      SlotShare share = free(call);
      if (call.abandonThread()) {
        share.abandoned++;
      }
      if (!call.wasAborted()) {
        share.progressNanos = nanos;
      }
      granted = grant();
    }
    start(granted);
  }

  /** Makes a call that got a slot, but has not begun, wait again. */
  synchronized void putBack(Call call) {
    free(call);
    enqueue(call);
  }

  synchronized List<Call> running() {
    return List.copyOf(running);
  }

  synchronized int runningCount() {
    return running.size();
  }

  synchronized int waitingCount() {
    return waiting.stream().mapToInt(SlotShare::waiting).sum();
  }

  /** Whether handlers that ignore their timeouts hold all the threads that the type may have. */
  synchronized boolean isOutOfThreads(JobType type) {
    return type.share().abandoned >= maxThreads();
  }

  synchronized void removeWaitingIf(Predicate<Task> test) {
    remove(_ -> true, test);
  }

  /** As {@link #removeWaitingIf}, among the types whose handlers have stopped returning. */
  synchronized void removeStuckIf(Predicate<Task> test) {
    long nanos = System.nanoTime();
    remove(
        share -> share.running + share.abandoned > 0 && nanos - share.progressNanos > STUCK_NANOS,
        test);
  }

  private void remove(Predicate<SlotShare> among, Predicate<Task> test) {
    waiting.stream().filter(among).forEach(share -> share.removeIf(test));
    waiting.removeIf(share -> share.waiting() == 0);
  }

  private void enqueue(Call call) {
    SlotShare share = call.type.share();
    if (share.waiting() == 0) {
      waiting.add(share);
    }
    share.add(call);
  }

  private List<Call> grant() {
    Gate now = waiting.isEmpty() ? Gate.CLOSED : gate.get();
    List<Call> granted = new ArrayList<>(1);
    for (SlotShare share = next(now); share != null; share = next(now)) {
      Call call = share.take();
      if (share.waiting() == 0) {
        waiting.remove(share);
      }
      if (share.running++ == 0) {
        idleTypes--;
        share.progressNanos = share.abandoned == 0 ? System.nanoTime() : share.progressNanos;
      }
      share.lastStart = ++starts;
      call.place = running.size();
      running.add(call);
      granted.add(call);
    }
    return granted;
  }

  private @Nullable SlotShare next(Gate now) {
    SlotShare best = null;
    for (SlotShare share : waiting) {
      if (now == Gate.CLOSED || !hasRoom(share)) {
        continue;
      }
      if (share.hasSuspect()) {
        return share;
      }
      if (now == Gate.OPEN && (best == null || goesBefore(share, best))) {
        best = share;
      }
    }
    return best;
  }

  private static boolean goesBefore(SlotShare one, SlotShare other) {
    return one.running == other.running
        ? one.lastStart < other.lastStart
        : one.running < other.running;
  }

  private boolean hasRoom(SlotShare share) {
    int keptFree = share.running == 0 ? 0 : Math.min(idleTypes, reserve);
    return size - running.size() > keptFree
        && share.running < size - reserve
        && share.running + share.abandoned < maxThreads();
  }

  /** Twice the slots, so that a type can go on after a whole round of calls has been abandoned. */
  private int maxThreads() {
    return 2 * size;
  }

  private SlotShare free(Call call) {
    Call last = running.removeLast();
    if (last != call) {
      last.place = call.place;
      running.set(call.place, last);
    }
    SlotShare share = call.type.share();
    if (--share.running == 0) {
      idleTypes++;
    }
    return share;
  }

  private void start(List<Call> calls) {
    for (Call call : calls) {
      try {
        threads.execute(() -> run(call));
      } catch (OutOfMemoryError | RejectedExecutionException e) {
        LOG.debug("No thread could be started; the call waits for the next try", e);
        putBack(call);
      }
    }
  }

  private void run(Call call) {
    try {
      body.accept(call);
    } catch (RuntimeException | Error e) {
      LOG.error("Could not finish an attempt; it will time out", e);
    }
    if (call.leave()) {
      synchronized (this) {
        call.type.share().abandoned--;
      }
      add(List.of());
    }
  }
}
