package dev.reprise.scheduler.outcome;

import dev.reprise.store.job.LiveJob;
import dev.reprise.store.queue.Lane;
import dev.reprise.wire.internal.Outcome;
import java.util.List;

/**
 * What a batch holds about a job's present turn: one outcome, or several from a worker that ran
 * retries itself. The keys are repeated here to make sorting quick.
 */
record Report(int laneId, long serial, LiveJob job, List<Outcome> outcomes) {
  Report(LiveJob job, List<Outcome> outcomes) {
    this(job.progress().lane(), job.progress().serial(), job, outcomes);
  }

  Lane lane() {
    return job.job().lane();
  }
}
