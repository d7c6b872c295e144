package dev.reprise.retrier;

import dev.reprise.policy.internal.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An attempt outlasted the policy's timeout. Error rules know it as {@code timeout}. */
public final class AttemptTimeoutException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  AttemptTimeoutException(Duration timeout, @Nullable Exception reaction) {
    super("The attempt took longer than " + Durations.format(timeout));
    // Not the cause, whose names the error rules would judge.
    if (reaction != null) {
      addSuppressed(reaction);
    }
  }
}
