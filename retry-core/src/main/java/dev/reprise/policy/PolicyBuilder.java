package dev.reprise.policy;

import dev.reprise.policy.internal.Durations;
import dev.reprise.policy.internal.Moment;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Builds a {@link RetryPolicy}, whose defaults apply to whatever is not set. It writes the same
 * text that headers carry, so the two cannot disagree. Error rules add up over calls.
 */
public final class PolicyBuilder {
  private final Map<PolicyField, String> fields;

  PolicyBuilder(PolicyText start) {
    fields = start.fields();
  }

  /** The waits. A backoff that is set here has no jitter unless {@link #jitter} adds it. */
  public PolicyBuilder backoff(Backoff backoff) {
    return set(PolicyField.BACKOFF, backoff.toString());
  }

  public PolicyBuilder jitter(Jitter jitter) {
    return set(PolicyField.JITTER, jitter.toString());
  }

  /** All runs, the first included: 5 means up to four retries. */
  public PolicyBuilder maxAttempts(int maxAttempts) {
    return set(PolicyField.MAX_ATTEMPTS, Integer.toString(maxAttempts));
  }

  /** Retries until the deadline, which must then be set. */
  public PolicyBuilder unlimitedAttempts() {
    return set(PolicyField.MAX_ATTEMPTS, RetryPolicy.UNLIMITED);
  }

  /** No attempt starts later than this long after the job was accepted. */
  public PolicyBuilder deadline(Duration deadline) {
    return set(PolicyField.DEADLINE, Moment.after("deadline", deadline).toString());
  }

  /** No attempt starts after this time. */
  public PolicyBuilder deadline(Instant deadline) {
    return set(PolicyField.DEADLINE, Moment.at("deadline", deadline).toString());
  }

  /** The limit for one attempt. */
  public PolicyBuilder timeout(Duration timeout) {
    return set(PolicyField.TIMEOUT, Durations.format(Durations.check("timeout", timeout)));
  }

  /** Retries only errors with these names. {@code *} is a wildcard, and {@code @aws} a list. */
  public PolicyBuilder retryOn(String... names) {
    return add(PolicyField.RETRY_ON, names);
  }

  /** Retries only these exceptions, their subclasses, and what they cause. */
  @SafeVarargs
  public final PolicyBuilder retryOn(Class<? extends Throwable>... types) {
    return retryOn(names(types));
  }

  /** Gives up at once on errors with these names, even if {@code retryOn} lists them. */
  public PolicyBuilder abortOn(String... names) {
    return add(PolicyField.ABORT_ON, names);
  }

  /** Gives up at once on these exceptions, their subclasses, and what they cause. */
  @SafeVarargs
  public final PolicyBuilder abortOn(Class<? extends Throwable>... types) {
    return abortOn(names(types));
  }

  /** Takes errors with these names as an acceptable end, whatever the other rules say. */
  public PolicyBuilder ignore(String... names) {
    return add(PolicyField.IGNORE, names);
  }

  /** Takes these exceptions, their subclasses, and what they cause as an acceptable end. */
  @SafeVarargs
  public final PolicyBuilder ignore(Class<? extends Throwable>... types) {
    return ignore(names(types));
  }

  /**
   * The policy.
   *
   * @throws InvalidFieldException naming the first field that cannot be used
   */
  public RetryPolicy build() {
    return RetryPolicy.parse(PolicyText.of(fields));
  }

  private PolicyBuilder set(PolicyField field, String value) {
    fields.put(field, value);
    return this;
  }

  private PolicyBuilder add(PolicyField rule, String[] names) {
    fields.merge(rule, String.join(",", names), (listed, more) -> listed + "," + more);
    return this;
  }

  private static String[] names(Class<?>[] types) {
    String[] names = new String[types.length];
    for (int i = 0; i < types.length; i++) {
      names[i] = types[i].getName();
    }
    return names;
  }
}
