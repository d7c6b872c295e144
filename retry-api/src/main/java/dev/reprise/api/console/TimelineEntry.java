package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.job.AttemptView;
import dev.reprise.store.action.JobActionLog;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of a job's timeline: an attempt, or else something that an operator did. */
public record TimelineEntry(
    @Nullable AttemptView attempt, JobActionLog.@Nullable JobAction action) {
  /**
   * The latest first.
   *
   * @param attempts the latest first
   * @param actions the oldest first
   * @param whole whether the attempts reach back to the first
   */
  static List<TimelineEntry> merge(
      List<AttemptView> attempts, List<JobActionLog.JobAction> actions, boolean whole) {
    List<TimelineEntry> entries = new ArrayList<>();
    Deque<JobActionLog.JobAction> left = new ArrayDeque<>(actions);
    for (AttemptView attempt : attempts) {
      Instant ended = requireNonNullElse(attempt.endedAt(), Instant.MIN);
      while (!left.isEmpty() && left.getLast().at().isAfter(ended)) {
        entries.add(new TimelineEntry(null, left.removeLast()));
      }
      entries.add(new TimelineEntry(attempt, null));
    }
    if (whole) {
      left.reversed().forEach(action -> entries.add(new TimelineEntry(null, action)));
    }
    return entries;
  }
}
