package dev.reprise.worker.internal.run;

import dev.reprise.worker.internal.run.Task.Priority;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** One type's calls: those that wait, and how many run. Guarded by its {@link SlotPool}. */
final class SlotShare {
  int running;

  /** Threads that are still inside handlers whose calls have timed out. */
  int abandoned;

  /** When a handler last ended a call by itself, or the type went from idle to running. */
  long progressNanos;

  /** The pool's count of starts when this type last started, so that equals take turns. */
  long lastStart;

  private final List<Deque<Call>> all =
      Arrays.stream(Priority.values()).<Deque<Call>>map(_ -> new ArrayDeque<>()).toList();
  private final Deque<Call> alone = of(Priority.ALONE);
  private final Deque<Call> watched = of(Priority.WATCHED);
  private final List<Deque<Call>> tiers =
      List.of(of(Priority.FAST), of(Priority.MEDIUM), of(Priority.SLOW));
  private int tier;
  private int waiting;

  void add(Call call) {
    of(call.priority()).add(call);
    waiting++;
  }

  int waiting() {
    return waiting;
  }

  boolean hasSuspect() {
    return !alone.isEmpty();
  }

  /** Takes the next call, of which there must be one. */
  Call take() {
    Deque<Call> calls = alone.isEmpty() ? watched : alone;
    while (calls.isEmpty()) {
      tier = (tier + 1) % tiers.size();
      calls = tiers.get(tier);
    }
    waiting--;
    return calls.remove();
  }

  void removeIf(Predicate<Task> test) {
    all.forEach(calls -> calls.removeIf(call -> call.removeIf(test)));
    waiting = all.stream().mapToInt(Deque::size).sum();
  }

  @SuppressWarnings("EnumOrdinal") // The list was made from the same values.
  private Deque<Call> of(Priority priority) {
    return all.get(priority.ordinal());
  }
}
