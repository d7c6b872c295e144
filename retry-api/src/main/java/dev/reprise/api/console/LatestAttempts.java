package dev.reprise.api.console;

import dev.reprise.api.queue.QueueView;
import dev.reprise.store.control.Activity;
import java.util.List;

/** How a queue's attempts went in the last two minutes in which it made any. */
public record LatestAttempts(long succeeded, long failed) {
  static final LatestAttempts NONE = new LatestAttempts(0, 0);
  private static final int MINUTES = 2;

  /** Failures of up to an hour ago count while jobs wait, since a backoff may be that long. */
  static LatestAttempts of(QueueView queue, List<Activity> minutes) {
    int oldest =
        queue.counts().waiting() + queue.counts().dispatched() > 0 ? 0 : minutes.size() - MINUTES;
    for (int end = minutes.size(); end > oldest; end--) {
      if (minutes.get(end - 1).succeeded() + minutes.get(end - 1).failed() > 0) {
        Activity sum =
            minutes.subList(Math.max(0, end - MINUTES), end).stream()
                .reduce(Activity.NONE, Activity::plus);
        return new LatestAttempts(sum.succeeded(), sum.failed());
      }
    }
    return NONE;
  }

  LatestAttempts plus(LatestAttempts other) {
    return new LatestAttempts(succeeded + other.succeeded, failed + other.failed);
  }

  public boolean mostlyFailed() {
    return failed > succeeded;
  }

  public String failingShare() {
    return succeeded + failed == 0 ? "–" : Math.round(100.0 * failed / (succeeded + failed)) + "%";
  }
}
