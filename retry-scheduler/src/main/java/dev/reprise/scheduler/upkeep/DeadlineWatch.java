package dev.reprise.scheduler.upkeep;

import dev.reprise.scheduler.metrics.Tally;
import dev.reprise.scheduler.runtime.Chores;
import dev.reprise.store.job.Ending;
import dev.reprise.store.upkeep.Deadlines;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Ends the jobs whose deadlines pass while they are held. */
@Component
final class DeadlineWatch {
  private static final int BATCH = 2000;

  DeadlineWatch(Deadlines deadlines, Tally tally, Chores chores) {
    chores.every(
        "Enforcing deadlines",
        Duration.ofSeconds(2),
        Duration.ofSeconds(5),
        () -> {
          List<Ending> ended;
          do {
            ended = deadlines.enforce(BATCH);
            tally.ended(ended);
          } while (ended.size() == BATCH);
        });
  }
}
