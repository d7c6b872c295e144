package dev.reprise.scheduler.adopt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.wire.internal.Topics;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

class RulesTest {
  private static Rules rules(String... settings) {
    var environment = new MockEnvironment();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      environment.setProperty("reprise.adopt" + parts[0], parts[1]);
    }
    return new Rules(environment, new Topics("reprise"));
  }

  @Test
  void theFirstMatchingRuleCounts() {
    Rules rules =
        rules(
            "[0].topic= a.dlt ",
            "[0].queue=Billing",
            "[1].pattern=.*dlt",
            "[1].retry.max-attempts=3");
    assertThat(rules.of("a.dlt").queue()).isEqualTo("billing");
    assertThat(rules.of("a.dlt").retries()).isFalse();
    assertThat(rules.of("a-dlt").retries()).isTrue();
  }

  @Test
  void noPatternMatchesOurOwnTopics() {
    var topics =
        List.of(
            "reprise.dlq",
            "reprise.retry.q.slow",
            "__consumer_offsets",
            "reprise.dlq2",
            "orders.dlq");
    assertThat(topics.stream().filter(rules("[0].pattern=.*").topics().asMatchPredicate()))
        .containsExactly("reprise.dlq2", "orders.dlq");
  }

  @ParameterizedTest
  @CsvSource({
    "[0].queue=a, either a topic or a pattern",
    "[0].topic=*-dlt, give a pattern",
    "[0].pattern=*-dlt, Dangling meta character",
    "[0].topic=reprise.dlq, cannot be adopted",
    "[0].topic=a;[0].quue=b, reprise.adopt[0].quue",
    "[0].topic=a;[0].retry.backoff=10, a number with no unit"
  })
  void aBadRuleStopsTheStart(String settings, String message) {
    assertThatThrownBy(() -> rules(settings.split(";", -1))).hasStackTraceContaining(message);
  }
}
