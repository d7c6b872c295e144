package dev.reprise.retrier;

import dev.reprise.policy.internal.Durations;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Ready hooks for {@link RetrierBuilder#beforeSleep}. They give a line such as {@code charge:
 * attempt 2 failed: ThrottlingException. Next in 4s.}, which holds no result and no error message,
 * because either may hold a payload.
 */
public final class RetryLog {
  private RetryLog() {}

  /** Warns through the platform's logger {@code dev.reprise.retrier}. */
  public static BiConsumer<FailedAttempt, Duration> warn(String work) {
    Logger logger = System.getLogger(RetryLog.class.getPackageName());
    return to(line -> logger.log(Logger.Level.WARNING, line), work);
  }

  /** Writes to a logger of your own, as in {@code RetryLog.to(log::info, "charge")}. */
  public static BiConsumer<FailedAttempt, Duration> to(Consumer<String> log, String work) {
    return (attempt, wait) ->
        log.accept(work + ": " + attempt + ". Next in " + Durations.format(wait) + ".");
  }
}
