package dev.reprise.policy;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.internal.Durations;
import dev.reprise.policy.internal.Moment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When to try again and when to stop. By default: 25 attempts, waits that double from 1 s to 1 h
 * with 20% jitter, 5 min for each attempt, no deadline, and every error retried unless its handler
 * calls it permanent. Immutable and safe to share.
 */
public final class RetryPolicy {
  /** The highest count of attempts. Beyond it, use {@code unlimited} with a deadline. */
  public static final int MAX_ATTEMPTS = 1_000_000;

  /** How far a server's word can lengthen a wait, unless the backoff's {@code max} is more. */
  public static final Duration MAX_MIN_DELAY = Duration.ofDays(1);

  static final String UNLIMITED = "unlimited";

  private static final int DEFAULT_ATTEMPTS = 25;
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);
  private static final PolicyText CLEARED =
      PolicyText.decode("deadline=none\nretryOn=none\nabortOn=none\nignore=none");

  private final Backoff backoff;
  private final Jitter jitter;
  private final OptionalInt maxAttempts;
  private final @Nullable Moment deadline;
  private final @Nullable Duration statedTimeout;
  private final ErrorRule retryOn;
  private final ErrorRule abortOn;
  private final ErrorRule ignore;
  private final PolicyText text;
  private final PolicyText overrides;

  private RetryPolicy(PolicyText given) {
    backoff = Backoff.parse(requireNonNullElse(given.backoff(), "exponential"));
    jitter =
        Jitter.parse(requireNonNullElse(given.jitter(), given.backoff() == null ? "20%" : "none"));
    maxAttempts = parseMaxAttempts(given.maxAttempts(), backoff);
    String limit = requireNonNullElse(given.deadline(), PolicyText.NOTHING);
    deadline = limit.equalsIgnoreCase(PolicyText.NOTHING) ? null : Moment.parse("deadline", limit);
    statedTimeout = given.timeout() == null ? null : Durations.parse("timeout", given.timeout());
    Duration timeout = requireNonNullElse(statedTimeout, DEFAULT_TIMEOUT);
    retryOn = new ErrorRule("retryOn", given.retryOn());
    abortOn = new ErrorRule("abortOn", given.abortOn());
    ignore = new ErrorRule("ignore", given.ignore());
    if (maxAttempts.isEmpty() && deadline == null) {
      throw new InvalidFieldException("maxAttempts", "unlimited needs a deadline; add one");
    }
    if (timeout.isZero()) {
      throw new InvalidFieldException("timeout", "must be longer than zero");
    }
    text =
        new PolicyText(
            backoff.toString(),
            jitter.toString(),
            maxAttempts.isEmpty() ? UNLIMITED : Integer.toString(maxAttempts.getAsInt()),
            deadline == null ? null : deadline.toString(),
            Durations.format(timeout),
            retryOn.text(),
            abortOn.text(),
            ignore.text());
    overrides = text.over(CLEARED);
  }

  /**
   * Reads a policy, with the defaults for the fields that are left out.
   *
   * @throws InvalidFieldException naming the first field that cannot be used
   */
  public static RetryPolicy parse(PolicyText text) {
    return new RetryPolicy(text);
  }

  public static PolicyBuilder builder() {
    return new PolicyBuilder(PolicyText.NONE);
  }

  /** A builder that starts with every field of this policy, the defaults included. */
  public PolicyBuilder toBuilder() {
    return new PolicyBuilder(inherited());
  }

  /** This policy with the given fields in place of its own. */
  public RetryPolicy with(PolicyText fields) {
    return parse(fields.over(inherited()));
  }

  private PolicyText inherited() {
    return statedTimeout == null ? text.without(PolicyField.TIMEOUT) : text;
  }

  /** The usual spelling with all defaults filled in; null for no deadline or an empty rule. */
  public PolicyText text() {
    return text;
  }

  /** Like {@link #text} with {@code none} for null, so that no field of a base shows through. */
  public PolicyText overrides() {
    return overrides;
  }

  /** All runs, the first included. Empty where only the deadline limits them. */
  public OptionalInt maxAttempts() {
    return maxAttempts;
  }

  /** The limit for one attempt. */
  public Duration timeout() {
    return requireNonNullElse(statedTimeout, DEFAULT_TIMEOUT);
  }

  /** The limit for one attempt, unless it was left to the default. */
  public Optional<Duration> statedTimeout() {
    return Optional.ofNullable(statedTimeout);
  }

  /** The time after which no attempt starts, for a job that began at {@code start}. */
  public Optional<Instant> deadlineFrom(Instant start) {
    return deadline == null ? Optional.empty() : Optional.of(deadline.from(start));
  }

  /**
   * The first {@code limit} waits, or as many as the policy allows. A relative deadline ends the
   * list where even the shortest waits would pass it.
   */
  public List<Wait> preview(int limit) {
    int count = Math.min(limit, maxAttempts.orElse(Integer.MAX_VALUE) - 1);
    long left =
        deadline instanceof Moment.After after ? after.duration().toMillis() : Long.MAX_VALUE;
    int fitting = 0;
    while (fitting < count && (left -= waitAfter(fitting + 1).minMs()) >= 0) {
      fitting++;
    }
    return IntStream.rangeClosed(1, fitting).mapToObj(this::waitAfter).toList();
  }

  /**
   * What happens now that attempt number {@code attemptsMade} has failed. A pure function, and the
   * only place where this is decided.
   *
   * @param attemptsMade runs so far; with 0 the job runs at once
   * @param failure null, or unnamed, if the cause is unknown; the error rules then pass it
   * @param deadline from {@link #deadlineFrom}
   */
  public Decision decide(
      int attemptsMade,
      @Nullable Failure failure,
      Instant now,
      @Nullable Instant deadline,
      RandomGenerator random) {
    return decide(attemptsMade, failure, null, now, deadline, random);
  }

  /** As the other {@code decide}, but {@code notBefore}, if given, replaces the wait. */
  public Decision decide(
      int attemptsMade,
      @Nullable Failure failure,
      @Nullable Instant notBefore,
      Instant now,
      @Nullable Instant deadline,
      RandomGenerator random) {
    if (failure != null && attemptsMade > 0) {
      List<String> names = failure.isUnnamed() ? List.of() : failure.names();
      if (ignore.matchesAny(names)) {
        return new Decision.Ignore();
      }
      if (!isRetryable(failure.verdict(), names)) {
        return new Decision.Die(DeathReason.NOT_RETRYABLE);
      }
    }
    if (maxAttempts.isPresent() && attemptsMade >= maxAttempts.getAsInt()) {
      return new Decision.Die(DeathReason.EXHAUSTED);
    }
    Duration delay =
        Duration.ofMillis(
            notBefore == null
                ? waitMillis(attemptsMade, failure, random)
                : Durations.boundedMillis(Duration.between(now, notBefore)));
    if (deadline != null && now.plus(delay).isAfter(deadline)) {
      return new Decision.Die(DeathReason.DEADLINE);
    }
    return new Decision.Retry(delay);
  }

  private boolean isRetryable(Failure.Verdict verdict, List<String> names) {
    if (abortOn.matchesAny(names)) {
      return false;
    }
    return switch (verdict) {
      case PERMANENT -> false;
      case PERMANENT_UNLESS_LISTED -> retryOn.matchesAny(names);
      case RETRYABLE -> retryOn.isEmpty() || names.isEmpty() || retryOn.matchesAny(names);
    };
  }

  private long waitMillis(int attempt, @Nullable Failure failure, RandomGenerator random) {
    if (attempt <= 0) {
      return 0;
    }
    Duration asked = failure == null ? null : failure.delay();
    Duration least = failure == null ? null : failure.minDelay();
    long wait = asked == null ? draw(attempt, random) : Durations.boundedMillis(asked);
    return least == null ? wait : Math.max(wait, boundedMinDelay(least));
  }

  /** One odd answer must not park a job, and the ordered jobs behind it, for years. */
  private long boundedMinDelay(Duration least) {
    Duration stated =
        switch (backoff) {
          case Backoff.Fixed _, Backoff.Steps _ -> Duration.ZERO;
          case Backoff.Exponential _, Backoff.Linear _, Backoff.Uniform _ -> backoff.max();
        };
    long most = Math.max(MAX_MIN_DELAY.toMillis(), stated.toMillis());
    return Math.min(Durations.boundedMillis(least), most);
  }

  private long draw(int attempt, RandomGenerator random) {
    Wait range = waitAfter(attempt);
    return range.minMs() == range.maxMs()
        ? range.minMs()
        : random.nextLong(range.minMs(), range.maxMs() + 1);
  }

  /** Cuts the range at the maximum, because clamping each draw would pile jobs up on one value. */
  public Wait waitAfter(int attempt) {
    long most = Math.min(jitter.maxMillis(backoff.maxMillis(attempt)), backoff.max().toMillis());
    return new Wait(attempt, jitter.minMillis(backoff.minMillis(attempt)), most);
  }

  private static OptionalInt parseMaxAttempts(@Nullable String text, Backoff backoff) {
    if (text == null) {
      return OptionalInt.of(
          backoff instanceof Backoff.Steps steps ? steps.attempts() : DEFAULT_ATTEMPTS);
    }
    if (text.equalsIgnoreCase(UNLIMITED)) {
      return OptionalInt.empty();
    }
    int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > MAX_ATTEMPTS) {
      throw InvalidFieldException.of(
          "maxAttempts",
          text,
          "is not a count of all runs from 1 to " + MAX_ATTEMPTS + ", or unlimited");
    }
    return OptionalInt.of(count);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RetryPolicy policy && text.equals(policy.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text.encode().replace("\n", "; ");
  }
}
