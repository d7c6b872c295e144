package dev.reprise.policy;

import dev.reprise.policy.internal.Durations;
import dev.reprise.policy.internal.Wrappers;
import dev.reprise.wire.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why an attempt failed. All text is cut to its limit and is safe to store.
 *
 * @param name the name that people see
 * @param names every name that an error rule may match; {@code name} is made the first
 * @param delay the wait that the handler asked for, in place of the policy's
 * @param minDelay the least wait, as from Retry-After; the policy bounds it
 */
public record Failure(
    String name,
    List<String> names,
    @Nullable String message,
    @Nullable String stackTrace,
    Verdict verdict,
    @Nullable Duration delay,
    @Nullable Duration minDelay) {

  /** The name of a failure whose producer gave none. The error rules do not judge it. */
  public static final String UNNAMED = "unspecified";

  public static final int MAX_NAME = 255;
  public static final int MAX_NAMES = 64;
  public static final int MAX_MESSAGE = 2000;
  public static final int MAX_STACK_TRACE = 16_000;

  private static final int MAX_CAUSES = 16;

  /** What the handler says about trying again. */
  public enum Verdict {
    RETRYABLE,
    PERMANENT,
    /** Retried only where the policy's {@code retry-on} names it. */
    PERMANENT_UNLESS_LISTED
  }

  public Failure {
    name = Text.bounded(name, MAX_NAME);
    List<String> all = new ArrayList<>(names.size() + 1);
    all.add(name);
    for (String other : names) {
      if (all.size() < MAX_NAMES && !all.contains(other)) {
        all.add(Text.bounded(other, MAX_NAME));
      }
    }
    names = Collections.unmodifiableList(all);
    message = Text.boundedOrNull(message, MAX_MESSAGE);
    stackTrace = Text.boundedOrNull(stackTrace, MAX_STACK_TRACE);
    delay = clamp(delay);
    minDelay = clamp(minDelay);
  }

  /** A retryable failure known by a code, such as {@code http-503}. */
  public static Failure named(String name, @Nullable String message) {
    return new Failure(name, List.of(), message, null, Verdict.RETRYABLE, null, null);
  }

  /**
   * A retryable failure with the exception's codes, class names, message and stack trace. Where it
   * is one of the {@link Wrappers}, the name and the message are those of what it wraps.
   */
  public static Failure of(Throwable error) {
    return of(error, StackTraces.render(error));
  }

  /** Like {@link #of(Throwable)}, for a caller that has the trace already or wants none. */
  public static Failure of(Throwable error, @Nullable String stackTrace) {
    List<Throwable> causes = causes(error);
    List<String> names = ErrorCodes.of(causes);
    Throwable meant = Wrappers.skip(causes, cause -> cause.getClass().getName());
    String shown = names.isEmpty() ? meant.getClass().getName() : names.getFirst();
    for (Throwable cause : causes) {
      for (Class<?> type = cause.getClass(); type != Object.class; type = type.getSuperclass()) {
        names.add(type.getName());
        names.add(type.getSimpleName());
      }
    }
    return new Failure(shown, names, meant.getMessage(), stackTrace, Verdict.RETRYABLE, null, null);
  }

  /** The exception and then its causes. The list ends even where they form a circle. */
  public static List<Throwable> causes(Throwable error) {
    List<Throwable> causes = new ArrayList<>(2);
    for (Throwable cause = error;
        cause != null && causes.size() < MAX_CAUSES && !causes.contains(cause);
        cause = cause.getCause()) {
      causes.add(cause);
    }
    return causes;
  }

  boolean isUnnamed() {
    return names.size() == 1 && name.equals(UNNAMED);
  }

  /** This failure shown under another name. It keeps the names that it had. */
  public Failure withName(String shown) {
    return new Failure(shown, names, message, stackTrace, verdict, delay, minDelay);
  }

  public Failure withVerdict(Verdict other) {
    return new Failure(name, names, message, stackTrace, other, delay, minDelay);
  }

  public Failure withDelay(@Nullable Duration wait) {
    return new Failure(name, names, message, stackTrace, verdict, wait, minDelay);
  }

  public Failure withMinDelay(@Nullable Duration wait) {
    return new Failure(name, names, message, stackTrace, verdict, delay, wait);
  }

  private static @Nullable Duration clamp(@Nullable Duration wait) {
    if (wait == null) {
      return null;
    }
    if (wait.isNegative()) {
      return Duration.ZERO;
    }
    return wait.compareTo(Durations.MAX) > 0 ? Durations.MAX : wait;
  }
}
