package dev.reprise.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.bench.engine.Values;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TallyTest {
  private final RunCounter tally = RunCounter.NONE.next(2, 2);

  @Test
  void passesWhenEveryJobHadItsRuns() {
    assertThat(run(0, 1, 0, 1)).containsExactly(false, false, true, true);
    tally.check();
  }

  @Test
  void failsWhenAJobRanTooOften() {
    run(0, 1, 0, 1, 1);
    assertThatThrownBy(tally::check).hasMessageContaining("5 runs instead of 4");
  }

  @Test
  void failsWhenOneJobsExtraRunHidesAnothersMissingOne() {
    run(0, 0, 0, 1);
    assertThatThrownBy(tally::check).hasMessageContaining("1 jobs unfinished");
  }

  private List<Boolean> run(int... jobs) {
    return Arrays.stream(jobs).mapToObj(job -> tally.count(Values.of(job, 4))).toList();
  }
}
