package dev.reprise.worker.internal.consume;

import dev.reprise.wire.internal.Dispatch;
import dev.reprise.worker.internal.run.QueueRunner;
import dev.reprise.worker.internal.run.SuspectLock;
import dev.reprise.worker.internal.run.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the job that kills workers, without charging its neighbours.
 *
 * <p>Jobs taken over from a dead worker start only after a commit that marks them as watched. If
 * the worker dies again, those marked are suspects, and run one at a time, each after a commit that
 * says so. One more death names the culprit.
 *
 * <p>A dispatch with terms first goes back to a scheduler, and comes here under a new ticket with
 * the same suspicion. Not safe for threads.
 */
final class PoisonJobDetector {
  private record Candidate(TrackedRecord entry, Dispatch job) {}

  /** Each type has its own, so that one whose handlers hang keeps no other from being watched. */
  private record Doubts(Deque<Candidate> waiting, List<TrackedRecord> watched) {}

  private final QueueRunner runner;
  private final SuspectLock suspectLock;
  private final Map<String, Doubts> doubtful = new HashMap<>();
  private final Deque<Candidate> suspects = new ArrayDeque<>();

  private final List<Task> marked = new ArrayList<>();
  private @Nullable TrackedRecord alone;
  private boolean aloneIsOver;

  PoisonJobDetector(QueueRunner runner, SuspectLock suspectLock) {
    this.runner = runner;
    this.suspectLock = suspectLock;
  }

  void add(TrackedRecord entry, Dispatch job) {
    (entry.mark == Mark.DOUBTFUL ? doubtsOf(job.type()).waiting() : suspects)
        .add(new Candidate(entry, job));
  }

  boolean isActive() {
    return doubtful.values().stream().anyMatch(doubts -> !doubts.waiting().isEmpty())
        || !suspects.isEmpty()
        || !marked.isEmpty()
        || alone != null;
  }

  /** Marks the jobs that start next. If this is true, commit and then call {@link #committed}. */
  boolean mark() {
    for (Doubts doubts : doubtful.values()) {
      doubts.watched().removeIf(TrackedRecord::isOver);
      while (!doubts.waiting().isEmpty() && doubts.watched().size() < runner.slots()) {
        doubts.watched().add(mark(doubts.waiting().remove(), Mark.WATCHED, Task.Priority.WATCHED));
      }
    }
    if (alone == null && !suspects.isEmpty() && suspectLock.tryEnter()) {
      alone = mark(suspects.remove(), Mark.ALONE, Task.Priority.ALONE);
    }
    // Until its end is committed, a suspect would be blamed for the next one's crash.
    aloneIsOver = alone != null && alone.isOver();
    return aloneIsOver || !marked.isEmpty();
  }

  void committed() {
    if (aloneIsOver) {
      endIsolation();
    }
    runner.offer(marked);
    marked.clear();
  }

  void forgetWithdrawn() {
    doubtful.values().forEach(doubts -> doubts.waiting().removeIf(one -> one.entry().isOver()));
    suspects.removeIf(waiting -> waiting.entry().isOver());
    marked.removeIf(task -> task.delivery().isWithdrawn());
  }

  /** Lets other queues' suspects have their turn. */
  void endIsolation() {
    if (alone != null) {
      alone = null;
      suspectLock.leave();
    }
  }

  private Doubts doubtsOf(String type) {
    return doubtful.computeIfAbsent(type, _ -> new Doubts(new ArrayDeque<>(), new ArrayList<>()));
  }

  private TrackedRecord mark(Candidate next, Mark mark, Task.Priority priority) {
    next.entry().mark = mark;
    marked.add(new Task(next.job(), priority, next.entry().delivery));
    return next.entry();
  }
}
