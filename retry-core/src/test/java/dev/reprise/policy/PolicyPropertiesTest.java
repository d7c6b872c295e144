package dev.reprise.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.internal.Durations;
import dev.reprise.wire.internal.Damage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class PolicyPropertiesTest {
  @Provide
  Arbitrary<RetryPolicy> policies() {
    return Policies.any();
  }

  @Provide
  Arbitrary<Backoff> backoffs() {
    return Policies.backoffs();
  }

  @Provide
  Arbitrary<Jitter> jitters() {
    return Policies.jitters();
  }

  @Property(seed = "1", tries = 300)
  void builderAndTextAreTwoViewsOfOneValue(
      @ForAll("policies") RetryPolicy policy, @ForAll("policies") RetryPolicy base) {
    assertThat(RetryPolicy.parse(PolicyText.decode(policy.text().encode()))).isEqualTo(policy);
    assertThat(RetryPolicy.parse(policy.overrides().over(base.text()))).isEqualTo(policy);
    assertThat(policy.toBuilder().build()).isEqualTo(policy);
  }

  @Property(seed = "2", tries = 500)
  void aBackoffAndAJitterReadBackInAnyCaseAndSpacing(
      @ForAll("backoffs") Backoff backoff, @ForAll("jitters") Jitter jitter) {
    String loose = backoff.toString().toUpperCase(Locale.ROOT).replaceAll("[(),=]", " $0\t");

    assertThat(Backoff.parse(loose)).isEqualTo(backoff);
    assertThat(Jitter.parse(" " + jitter.toString().toUpperCase(Locale.ROOT))).isEqualTo(jitter);
  }

  @Property(seed = "3")
  void waitsNeverOverflowAtAnyAttempt(
      @ForAll("backoffs") Backoff backoff,
      @ForAll("jitters") Jitter jitter,
      @ForAll @IntRange(min = 1) int attempt,
      @ForAll long seed) {
    RetryPolicy policy =
        RetryPolicy.builder()
            .backoff(backoff)
            .jitter(jitter)
            .unlimitedAttempts()
            .deadline(Durations.MAX)
            .build();

    var retry =
        (Decision.Retry) policy.decide(attempt, null, Instant.EPOCH, null, new Random(seed));

    assertThat(retry.delay()).isBetween(Duration.ZERO, backoff.max());
    if (backoff instanceof Backoff.Exponential || backoff instanceof Backoff.Linear) {
      assertThat(backoff.minMillis(attempt))
          .isBetween(backoff.minMillis(1), backoff.minMillis(Integer.MAX_VALUE));
    }
  }

  @Property(seed = "4", tries = 300)
  void everyWaitLiesWithinItsPreview(@ForAll("policies") RetryPolicy policy, @ForAll long seed) {
    for (Wait wait : policy.preview(5)) {
      var retry =
          (Decision.Retry)
              policy.decide(wait.afterAttempt(), null, Instant.EPOCH, null, new Random(seed));
      assertThat(retry.delay().toMillis()).isBetween(wait.minMs(), wait.maxMs());
    }
  }

  @Property(seed = "5")
  void aWildcardAgreesWithARegularExpression(
      @ForAll @Chars({'a', 'B', '*'}) @StringLength(min = 1, max = 6) String rule,
      @ForAll @Chars({'A', 'b'}) @StringLength(max = 6) String name) {
    assertThat(new ErrorRule("retryOn", rule).matchesAny(List.of(name)))
        .isEqualTo(name.matches("(?i)" + rule.replace("*", ".*")));
  }

  @Property(seed = "6", tries = 200)
  void damagedTextIsRefusedByFieldOrIsAStablePolicy(
      @ForAll("policies") RetryPolicy original, @ForAll long seed) {
    var damage = new Damage(seed);
    for (int i = 0; i < 25; i++) {
      RetryPolicy policy;
      try {
        policy = RetryPolicy.parse(PolicyText.decode(damage.to(original.text().encode())));
      } catch (InvalidFieldException e) {
        assertThat(e.getMessage()).hasSizeLessThan(400).doesNotContainPattern("\\p{Cntrl}");
        continue;
      }
      assertThat(RetryPolicy.parse(policy.text())).isEqualTo(policy);
    }
  }
}
