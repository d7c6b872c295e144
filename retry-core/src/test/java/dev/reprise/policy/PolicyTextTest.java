package dev.reprise.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.internal.Durations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTextTest {
  static RetryPolicy policy(String... lines) {
    return RetryPolicy.parse(PolicyText.decode(String.join("\n", lines)));
  }

  @ParameterizedTest
  @CsvSource({
    "500ms, 500",
    "1.5s, 1500",
    "10 s, 10000",
    "5M, 300000",
    "1h30m, 5400000",
    "1h 30 min, 5400000",
    "2d, 172800000",
    "PT10S, 10000",
    "pt0.5s, 500",
    "0.0001s, 1"
  })
  void readsDurationsAsPeopleWriteThem(String text, long millis) {
    assertThat(Durations.parse("timeout", text)).hasMillis(millis);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10s                                   | 10000 10000 10000 10000 10000
          FIXED ( 10 s )                        | 10000 10000 10000 10000 10000
          exponential                           | 1000 2000 4000 8000 16000
          exponential(max=5s, factor=3, min=2s) | 2000 3000 5000 5000 5000
          linear(max=12s)                       | 1000 6000 11000 12000 12000
          steps(2x10s, 1m)                      | 10000 10000 60000 60000 60000
          """)
  void eachBackoffGivesItsWaits(String backoff, String waits) {
    assertThat(policy("backoff=" + backoff, "maxAttempts=6").preview(100))
        .allMatch(wait -> wait.minMs() == wait.maxMs())
        .map(wait -> Long.toString(wait.minMs()))
        .containsExactly(waits.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10s                              | full | 0     | 10000
          10s                              | 20 % | 8000  | 12000
          10s                              | 1s   | 10000 | 11000
          exponential(initial=9s, max=10s) | 50%  | 4500  | 10000
          random(1s, 3s)                   | None | 1000  | 3000
          """)
  void jitterSpreadsAWaitButNeverPastTheMaximum(String backoff, String jitter, long min, long max) {
    assertThat(policy("backoff=" + backoff, "jitter=" + jitter).preview(1))
        .containsExactly(new Wait(1, min, max));
  }

  @Test
  void anEmptyPolicyHasTheDocumentedDefaults() {
    assertThat(policy())
        .hasToString(
            "backoff=exponential(initial=1s, factor=2, max=1h); jitter=20%; maxAttempts=25;"
                + " timeout=5m");
  }

  @Test
  void stepsAllowOneRunMoreThanTheyHaveWaits() {
    assertThat(policy("backoff=steps(2x10s, 2x60s)").maxAttempts()).hasValue(5);
  }

  @Test
  void aPreviewEndsAtTheDeadline() {
    assertThat(policy("backoff=10s", "maxAttempts=unlimited", "deadline=35s").preview(100))
        .hasSize(3);
  }

  @Test
  void givenFieldsOverrideTheBaseAndNoneClearsOne() {
    PolicyText base = PolicyText.decode("backoff=1s\nmaxAttempts=3\ndeadline=1h\nabortOn=x");
    PolicyText merged = PolicyText.decode("maxAttempts=9\nabortOn=None").over(base);

    assertThat(RetryPolicy.parse(merged))
        .isEqualTo(policy("backoff=1s", "maxAttempts=9", "deadline=1h"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          backoff=10                          | no unit
          backoff=-1s                         | is not a duration
          backoff=1,5s                        | is not a duration
          backoff=30m1h                       | is not a duration
          backoff=99999999999999999999d       | at most 36500d
          backoff=fibonacci(1s)               | is not a backoff
          backoff=exponential(1s)             | must be name=value
          backoff=exponential(max=1s, max=2s) | given twice
          backoff=exponential(factor=0.5)     | from 1 to 1000
          backoff=exponential(min=2h)         | raise max
          backoff=random(3s, 1s)              | shorter wait first
          backoff=steps()                     | 1 to 100 waits
          backoff=steps(0x1s)                 | at least once
          jitter=0.2                          | a share like 20%
          jitter=101%                         | 0% to 100%
          maxAttempts=0                       | from 1 to
          maxAttempts=unlimited               | needs a deadline
          deadline=2030-01-31T09:00:00        | with a zone
          timeout=0s                          | longer than zero
          retryOn=http-503 timeout            | commas between names
          retryOn=http-503;timeout            | commas between names
          retryOn=\u200bhttp-503              | commas between names
          retryOn=“http-503”                  | no quotes
          abortOn=@gcp                        | the only one is @aws
          ignore=a,none                       | give it alone
          """)
  void aBadFieldIsNamedWithItsMend(String line, String mend) {
    assertThatThrownBy(() -> policy(line))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageStartingWith(line.substring(0, line.indexOf('=')) + ": ")
        .hasMessageContaining(mend);
  }

  @Test
  void anOverlongFieldIsRefused() {
    assertThatThrownBy(() -> policy("retryOn=" + "x".repeat(4097)))
        .hasMessage("retryOn: is longer than 4096 characters");
  }
}
