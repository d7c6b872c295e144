package dev.reprise.worker.internal.consume;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ByteBudgetTest {
  private static final long MB = 1 << 20;

  private final ByteBudget budget = new ByteBudget(64 * MB, 2);

  @Test
  void largeJobsOnManyPartitionsStopTheirOwnQueueAndNoOther() {
    long held = 0;
    // Each empty partition reads one job, unless it is paused.
    for (int partition = 0; partition < 18 && budget.allowance(18, held) >= 0; partition++) {
      held += 16 * MB;
      budget.add(16 * MB);
    }

    assertThat(held).isEqualTo(160 * MB);
    assertThat(budget.allowance(16, MB)).isEqualTo(2 * MB);
  }
}
