package dev.reprise.policy;

import static dev.reprise.policy.PolicyTextTest.policy;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.Failure.Verdict;
import dev.reprise.policy.internal.Durations;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecisionTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final Decision RETRY = new Decision.Retry(ofSeconds(10));
  private static final Decision ABORT = new Decision.Die(DeathReason.NOT_RETRYABLE);
  private static final Failure BUSY = Failure.named("http-503", null);

  private static Decision decide(int made, Failure failure, String... fields) {
    RetryPolicy policy = policy("backoff=10s\n" + String.join("\n", fields));
    return policy.decide(made, failure, NOW, policy.deadlineFrom(NOW).orElse(null), new Random(1));
  }

  @Test
  void theLimitCountsTheFirstFailure() {
    assertThat(decide(4, BUSY, "maxAttempts=5")).isEqualTo(RETRY);
    assertThat(decide(5, BUSY, "maxAttempts=5")).isEqualTo(new Decision.Die(DeathReason.EXHAUSTED));
  }

  @Test
  void aJobThatHasNotRunIsDueAtOnce() {
    assertThat(decide(0, null, "maxAttempts=1")).isEqualTo(new Decision.Retry(Duration.ZERO));
  }

  @Test
  void anAttemptMayStartAtTheDeadlineButNotAfterIt() {
    assertThat(decide(1, BUSY, "deadline=10s")).isEqualTo(RETRY);
    for (String offset : List.of("+01:00", "+0100", "+01")) {
      assertThat(decide(1, BUSY, "deadline=2030-01-01T01:00:10" + offset)).isEqualTo(RETRY);
      assertThat(decide(1, BUSY, "deadline=2030-01-01T01:00:09.999" + offset))
          .isEqualTo(new Decision.Die(DeathReason.DEADLINE));
    }
  }

  @Test
  void aRulePastedWithNoBreakSpacesStillMatches() {
    assertThat(decide(1, BUSY, "abortOn=Other,\u00a0http-503\u00a0")).isEqualTo(ABORT);
  }

  @Test
  void ignoreComesBeforeAbortAndAbortBeforeRetry() {
    assertThat(decide(1, BUSY, "ignore=http-*", "abortOn=*", "maxAttempts=1"))
        .isEqualTo(new Decision.Ignore());
    assertThat(decide(1, BUSY, "abortOn=HTTP-5*", "retryOn=http-503")).isEqualTo(ABORT);
    assertThat(decide(1, BUSY, "retryOn=timeout, http-503")).isEqualTo(RETRY);
    assertThat(decide(1, BUSY, "retryOn=http-50")).isEqualTo(ABORT);
  }

  @Test
  void anUnknownCauseIsNotJudged() {
    assertThat(decide(1, null, "retryOn=timeout")).isEqualTo(RETRY);
    assertThat(decide(1, Failure.named(Failure.UNNAMED, "?"), "abortOn=*")).isEqualTo(RETRY);
  }

  @Test
  void onlyAConditionalVerdictYieldsToRetryOn() {
    Failure conditional = BUSY.withVerdict(Verdict.PERMANENT_UNLESS_LISTED);

    assertThat(decide(1, conditional)).isEqualTo(ABORT);
    assertThat(decide(1, conditional, "retryOn=http-503")).isEqualTo(RETRY);
    assertThat(decide(1, BUSY.withVerdict(Verdict.PERMANENT), "retryOn=*")).isEqualTo(ABORT);
  }

  @Test
  void aHandlerMayReplaceTheWaitOrSetItsFloor() {
    assertThat(decide(1, BUSY.withDelay(ofSeconds(1)))).isEqualTo(new Decision.Retry(ofSeconds(1)));
    assertThat(decide(1, BUSY.withMinDelay(ofSeconds(1)))).isEqualTo(RETRY);
    assertThat(decide(1, BUSY.withDelay(ofSeconds(Long.MAX_VALUE))))
        .isEqualTo(new Decision.Retry(Durations.MAX));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10s                 | P1D
          steps(1s, 1m)       | P1D
          exponential(max=1h) | P1D
          exponential(max=7d) | P7D
          linear(max=2d)      | P2D
          3d                  | P3D
          """)
  void aServerLengthensAWaitToADayOrTheBackoffsMax(String backoff, Duration longest) {
    Failure forAges = BUSY.withMinDelay(ofSeconds(Long.MAX_VALUE));

    assertThat(policy("backoff=" + backoff).decide(1, forAges, NOW, null, new Random(1)))
        .isEqualTo(new Decision.Retry(longest));
  }

  @Test
  void aFailureIsNamedForWhatItsWrappersHold() {
    var wrapped =
        new CompletionException(new UndeclaredThrowableException(new IOException("disk full")));

    assertThat(Failure.of(wrapped).name()).isEqualTo("java.io.IOException");
    assertThat(Failure.of(wrapped).message()).isEqualTo("disk full");
    assertThat(decide(1, Failure.of(wrapped), "abortOn=CompletionException")).isEqualTo(ABORT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"IllegalStateException", "java.io.IOException", "ConnectException"})
  void anExceptionAnswersToItsClassSuperclassesAndCauses(String name) {
    Failure failure = Failure.of(new IllegalStateException(new ConnectException()));

    assertThat(decide(1, failure, "abortOn=" + name)).isEqualTo(ABORT);
  }

  @Test
  void aCircleOfCausesEnds() {
    var first = new IOException();
    first.initCause(new IllegalStateException(first));

    assertThat(Failure.of(first).names()).contains("IOException", "IllegalStateException");
  }

  @Test
  void theAwsListCanBeAddedTo() {
    String rule = "retryOn=@AWS, NoSuchBucket";

    assertThat(decide(1, Failure.named("RequestThrottled", null), rule)).isEqualTo(RETRY);
    assertThat(decide(1, Failure.named("SlowDown", null), rule)).isEqualTo(RETRY);
    assertThat(decide(1, Failure.named("NoSuchBucket", null), rule)).isEqualTo(RETRY);
    assertThat(decide(1, Failure.named("AccessDenied", null), rule)).isEqualTo(ABORT);
  }
}
