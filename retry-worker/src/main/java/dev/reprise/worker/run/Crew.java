package dev.reprise.worker.run;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One queue's slots and threads.
 *
 * <p>Waking a thread costs more than a quick handler does. So a thread takes call after call, and
 * only one more is ever being summoned, which on arriving may summon the next. While handlers are
 * quick, that thread comes a millisecond late, and usually finds the work done.
 */
final class Crew {
  private static final Logger LOG = LoggerFactory.getLogger(Crew.class);
  private static final long QUICK_NANOS = 100_000;

  private final int slots;
  private final ThreadFactory threads;
  private final BooleanSupplier held;
  private final Hand.Duties duties;
  private final Backlog backlog = new Backlog();
  private final List<Call> running = new ArrayList<>();
  private final Deque<Hand> idle = new ArrayDeque<>();
  private final Lookout lookout = new Lookout();
  private @Nullable Hand summoned;

  /** Hands that are on their way from a watch, and so make a summons needless. */
  private int offWatch;

  private int hands;
  private long typicalNanos = QUICK_NANOS;
  private long returns;
  private volatile boolean dismissed;

  /** The duties, or whatever ends the call later, must {@link #release} each call exactly once. */
  Crew(int slots, ThreadFactory threads, BooleanSupplier held, Hand.Duties duties) {
    this.slots = slots;
    this.threads = threads;
    this.held = held;
    this.duties = duties;
  }

  synchronized void add(List<Call> calls) {
    calls.forEach(backlog::add);
    boolean atWork = hands - idle.size() - lookout.size() > (summoned == null ? 0 : 1);
    if (summoned != null && summoned.dawdles && !atWork) {
      summoned.summon(false);
    }
    summon(atWork && typicalNanos < QUICK_NANOS);
  }

  /** Takes the next two times at which jobs fall due; {@link Hand#NEVER} for none. */
  synchronized void expect(long firstDue, long secondDue) {
    if (!dismissed) {
      lookout.expect(firstDue, secondDue, this::spare);
    }
  }

  /**
   * Frees the call's slot.
   *
   * @param returning whether this is the thread that ran it, and is about to come for more
   */
  synchronized void release(Call call, boolean returning) {
    Call last = running.remove(running.size() - 1);
    if (last != call) {
      last.place = call.place;
      running.set(call.place, last);
    }
    if (!returning) {
      summon(false);
    }
  }

  /** Starts what was held back, if it no longer is. */
  synchronized void nudge() {
    summon(false);
  }

  synchronized List<Call> running() {
    return List.copyOf(running);
  }

  synchronized int runningCount() {
    return running.size();
  }

  synchronized int waitingCount() {
    return backlog.size();
  }

  synchronized boolean isEmpty() {
    return running.isEmpty() && backlog.size() == 0;
  }

  synchronized void removeWaitingIf(Predicate<Call> test) {
    backlog.removeIf(test);
  }

  /** Lets every thread end once it has nothing to do. */
  synchronized void dismiss() {
    dismissed = true;
    idle.addAll(lookout.relieveAll());
    idle.forEach(hand -> LockSupport.unpark(hand.thread));
  }

  boolean isDismissed() {
    return dismissed;
  }

  private boolean canStart() {
    return running.size() < slots && backlog.size() > 0 && backlog.hasReady(held.getAsBoolean());
  }

  private void summon(boolean dawdling) {
    if (summoned != null || offWatch > 0 || dismissed || !canStart()) {
      return;
    }
    summoned = spare();
    if (summoned != null) {
      summoned.returnsSeen = returns;
      summoned.summon(dawdling);
    }
  }

  private @Nullable Hand spare() {
    // A handler that ignores its timeout gives up its slot but keeps its thread, hence twice.
    return idle.isEmpty() && hands < 2 * slots + Lookout.HANDS ? hire() : idle.poll();
  }

  private @Nullable Hand hire() {
    try {
      Hand hand = new Hand(this, duties, threads);
      hand.thread.start();
      hands++;
      return hand;
    } catch (OutOfMemoryError e) {
      LOG.debug("No thread could be started; those that exist carry on", e);
      return null;
    }
  }

  /** Gives whether the hand was still on watch. If so, it must go on to {@link #arrive}. */
  synchronized boolean endWatch(Hand hand) {
    boolean ended = lookout.relieve(hand);
    offWatch += ended ? 1 : 0;
    return ended;
  }

  /** The first call of a hand that was summoned, or whose watch has ended. */
  synchronized @Nullable Call arrive(Hand hand) {
    if (hand == summoned) {
      summoned = null;
      if (hand.dawdles && hand.returnsSeen == returns) {
        // No handler returned in all that time, so they are no longer quick.
        typicalNanos = 2 * QUICK_NANOS;
      }
    } else {
      offWatch--;
    }
    return next(hand);
  }

  /** The next call of a hand that has just run one. */
  synchronized @Nullable Call comeBack(Hand hand, long lastCallNanos) {
    returns++;
    // Capped, so that one pause of the whole process is soon forgotten.
    typicalNanos += (Math.min(lastCallNanos, 8 * QUICK_NANOS) - typicalNanos) / 16;
    return next(hand);
  }

  /** With no call to give, leaves the hand on watch or idle. */
  private @Nullable Call next(Hand hand) {
    if (!canStart()) {
      hand.summoned = false;
      if (!lookout.takeOn(hand)) {
        idle.push(hand);
      }
      return null;
    }
    Call call = backlog.take();
    call.place = running.size();
    running.add(call);
    summon(typicalNanos < QUICK_NANOS);
    return call;
  }

  synchronized boolean retire(Hand hand) {
    boolean retired = idle.removeLastOccurrence(hand);
    hands -= retired ? 1 : 0;
    return retired;
  }
}
