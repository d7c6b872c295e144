package dev.reprise.scheduler.upkeep;

import dev.reprise.scheduler.metrics.JobCounters;
import dev.reprise.store.job.Ending;
import dev.reprise.store.upkeep.Deadlines;
import java.util.List;
import org.springframework.stereotype.Component;

/** Ends the jobs whose deadlines pass while they are held. */
@Component
public final class DeadlineWatch {
  private static final int BATCH = 2000;

  private final Deadlines deadlines;
  private final JobCounters counters;

  DeadlineWatch(Deadlines deadlines, JobCounters counters) {
    this.deadlines = deadlines;
    this.counters = counters;
  }

  public void enforce() {
    List<Ending> ended;
    do {
      ended = deadlines.enforce(BATCH);
      counters.ended(ended);
    } while (ended.size() == BATCH);
  }
}
