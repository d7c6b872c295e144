package dev.reprise.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  private final WarmUp warmUp = new WarmUp(4, 6);

  @Test
  void goesOnWhileEitherOfTheLastTwoRoundsWasAGain() {
    assertThat(warmUp.isOver(scores(50, 100, 110, 90), false)).isFalse();
    assertThat(warmUp.isOver(scores(50, 100, 110, 90, 112), false)).isTrue();
  }

  @Test
  void staysWithinItsBounds() {
    assertThat(warmUp.isOver(scores(100, 100, 100), false)).isFalse();
    assertThat(warmUp.isOver(scores(1, 2, 3, 4, 5, 6), false)).isTrue();
    assertThat(WarmUp.exactly(0).isOver(scores(), false)).isTrue();
    assertThat(WarmUp.exactly(3).isOver(scores(100, 100), true)).isFalse();
  }

  @Test
  void endsEarlyForAPeerThatIsFarBehindOnlyOnceItIsLevel() {
    assertThat(WarmUp.isFarBehind(scores(40, 60), 100)).isTrue();
    assertThat(WarmUp.isFarBehind(scores(70, 60), 100)).isFalse();
    assertThat(warmUp.isOver(scores(40), true)).isFalse();
    assertThat(warmUp.isOver(scores(40, 60), true)).isFalse();
    assertThat(warmUp.isOver(scores(40, 60, 63), true)).isTrue();
  }

  private static List<Double> scores(double... values) {
    return Arrays.stream(values).boxed().toList();
  }
}
