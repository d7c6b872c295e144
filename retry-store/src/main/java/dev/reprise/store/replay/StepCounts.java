package dev.reprise.store.replay;

import org.jspecify.annotations.Nullable;

/** What one step of a bulk replay has done and seen. */
final class StepCounts {
  int replayed;
  int skipped;
  int refused;
  @Nullable String lastRefusal;
  int tried;
  int failed;
  int succeeded;
  int died;
  int ended;

  void took(int jobs, Replays.Result result) {
    replayed += result.replayed().size();
    refused += result.refused().size();
    skipped += jobs - result.replayed().size() - result.refused().size();
    result.refused().forEach(refusal -> lastRefusal = refusal.getMessage());
  }

  void sawFirstAttempts(Standings jobs) {
    failed += jobs.count(Standing.RETRYING, Standing.DEAD);
    tried += jobs.count(Standing.RETRYING, Standing.DEAD, Standing.SUCCEEDED);
    sawEndings(jobs);
  }

  void sawEndings(Standings jobs) {
    succeeded += jobs.count(Standing.SUCCEEDED);
    died += jobs.count(Standing.DEAD);
    ended += jobs.count(Standing.SUCCEEDED, Standing.DEAD, Standing.GONE);
  }
}
