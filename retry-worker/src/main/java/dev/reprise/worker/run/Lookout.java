package dev.reprise.worker.run;

import static dev.reprise.worker.run.Hand.NEVER;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The hands that sleep until the next two due times, and then run those jobs themselves. A timer
 * would have to wake a second thread, which doubles the lateness. With quick handlers two hands
 * take turns, and no thread wakes another. Not safe for threads.
 */
final class Lookout {
  static final int HANDS = 2;

  private final List<Hand> hands = new ArrayList<>(HANDS);
  private long first = NEVER;
  private long second = NEVER;

  int size() {
    return hands.size();
  }

  /** Notes the next two due times. If no hand watches the first, one is woken to do so. */
  void expect(long firstDue, long secondDue, Supplier<@Nullable Hand> spare) {
    first = firstDue;
    second = secondDue;
    if (!isUnwatched(first)) {
      return;
    }
    Hand hand =
        hands.size() < HANDS
            ? spare.get()
            : Collections.max(hands, Comparator.comparingLong(other -> other.watched));
    if (hand != null) {
      hands.remove(hand);
      post(hand, first);
      LockSupport.unpark(hand.thread);
    }
  }

  /** Gives whether there is a time to watch for this hand, which is awake and has no work. */
  boolean takeOn(Hand hand) {
    long dueAt = isUnwatched(first) ? first : second;
    boolean needed = hands.size() < HANDS && isUnwatched(dueAt);
    if (needed) {
      post(hand, dueAt);
    }
    return needed;
  }

  /** Gives whether the hand was on watch. */
  boolean relieve(Hand hand) {
    hand.watched = NEVER;
    return hands.remove(hand);
  }

  /** Ends the watch, and gives the hands that kept it. */
  List<Hand> relieveAll() {
    first = NEVER;
    second = NEVER;
    List<Hand> all = List.copyOf(hands);
    all.forEach(this::relieve);
    return all;
  }

  private void post(Hand hand, long dueAt) {
    hand.watched = dueAt;
    hands.add(hand);
  }

  private boolean isUnwatched(long dueAt) {
    for (Hand hand : hands) {
      if (hand.watched == dueAt) {
        return false;
      }
    }
    return dueAt != NEVER;
  }
}
