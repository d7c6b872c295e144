package dev.reprise.store.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.store.dispatch.Breaker.State;
import java.time.Duration;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BreakerTest {
  private static final Breaker.Settings SETTINGS = new Breaker.Settings(0.8, 20, 3, 10);
  private static final Breaker FRESH = new Breaker(State.CLOSED, 0, 0, 0);

  private static Breaker after(
      Breaker start, int attempts, IntPredicate fails, Breaker.Settings settings) {
    Breaker breaker = start;
    for (int i = 0; i < attempts; i++) {
      breaker = breaker.after(fails.test(i), 1000, 1000, settings);
    }
    return breaker;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 20, 100, 5000})
  void opensAtExactlyTheLeastNumberOfAttempts(int least) {
    var settings = new Breaker.Settings(1, least, 3, 10);

    assertThat(after(FRESH, least - 1, i -> true, settings).state()).isEqualTo(State.CLOSED);
    assertThat(after(FRESH, least, i -> true, settings).state()).isEqualTo(State.OPEN);
  }

  @Test
  void staysClosedWhileHalfSucceedAndOpensSoonAfterNoneDo() {
    Breaker flaky = after(FRESH, 100_000, i -> i % 2 == 0, SETTINGS);

    assertThat(flaky.state()).isEqualTo(State.CLOSED);
    assertThat(after(flaky, 100, i -> true, SETTINGS).state()).isEqualTo(State.OPEN);
  }

  @Test
  void recoversOnlyOnASuccessThatStartedAfterItOpened() {
    var open = new Breaker(State.OPEN, 5000, 20, 20);
    Breaker ramping = open.after(false, 5001, 6000, SETTINGS);

    assertThat(open.after(false, 4999, 6000, SETTINGS)).isEqualTo(open);
    assertThat(ramping.after(false, 15_000, 15_999, SETTINGS).state()).isEqualTo(State.RAMPING);
    assertThat(ramping.after(false, 15_000, 16_000, SETTINGS).state()).isEqualTo(State.CLOSED);
  }

  @Test
  void sparesAttemptsWhileOpenButNotForEver() {
    var open = new Breaker(State.OPEN, 0, 20, 20);

    assertThat(FRESH.sparesAttempts(0)).isFalse();
    assertThat(open.sparesAttempts(Duration.ofHours(23).toMillis())).isTrue();
    assertThat(open.sparesAttempts(Duration.ofHours(24).toMillis())).isFalse();
  }

  @Test
  void rampsFromTenASecondToNoLimit() {
    assertThat(SETTINGS.rate(State.RAMPING, 0)).isEqualTo(10);
    assertThat(SETTINGS.rate(State.RAMPING, 6667)).isBetween(1000.0, 1001.0);
    assertThat(SETTINGS.rate(State.RAMPING, 10_000)).isInfinite();
  }
}
