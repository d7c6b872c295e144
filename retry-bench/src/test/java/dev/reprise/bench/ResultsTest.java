package dev.reprise.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultsTest {
  private final Results results =
      new Results(List.of("reprise", "reprise-async", "slow", "quick", "kafka-only"));

  @Test
  void comparesMediansWithTheBestPeerAndNotWithOurselvesOrTheBaseline() {
    add("reprise", 900, 30, 60);
    add("reprise-async", 1000);
    add("kafka-only", 1000);
    add("slow", 10);
    add("quick", 10, 30);
    assertThat(results.againstBestPeer("reprise", Headline.highest("figure"))).isEqualTo(3);
  }

  @Test
  void whereLessIsBetterTheRatioIsStillAboveOneIfOursIsBetter() {
    add("reprise", 5);
    add("slow", 100);
    add("quick", 20);
    assertThat(results.againstBestPeer("reprise", Headline.lowest("figure"))).isEqualTo(4);
  }

  @Test
  void givesNoRatioIfAPeerWasNotMeasured() {
    add("reprise", 5);
    add("slow", 1);
    assertThat(results.againstBestPeer("reprise", Headline.highest("figure"))).isNaN();
  }

  private void add(String contender, double... rounds) {
    Arrays.stream(rounds).forEach(value -> results.add(contender, Figures.of("figure", value)));
  }
}
