package dev.reprise.worker.internal.invoke;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.Failure;
import dev.reprise.worker.JobFailure;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Describes what a handler threw. */
public final class Failures {
  private Failures() {}

  /** The exception as a failure, heeding a {@link JobFailure} anywhere among its causes. */
  public static Failure of(Throwable error) {
    JobFailure thrown = saidIn(error);
    if (thrown == null) {
      return Failure.of(unwrap(error));
    }
    Failure said = thrown.said();
    if (thrown.getCause() == null) {
      return said;
    }
    Failure cause = Failure.of(unwrap(thrown.getCause()));
    return new Failure(
        said.name().equals(Failure.UNNAMED) ? cause.name() : said.name(),
        cause.names(),
        said.message(),
        cause.stackTrace(),
        said.verdict(),
        said.delay(),
        said.minDelay());
  }

  static @Nullable JobFailure saidIn(Throwable error) {
    for (Throwable cause : Failure.causes(error)) {
      if (cause instanceof JobFailure said) {
        return said;
      }
    }
    return null;
  }

  private static Throwable unwrap(Throwable error) {
    boolean wrapper = error instanceof CompletionException || error instanceof ExecutionException;
    return wrapper ? requireNonNullElse(error.getCause(), error) : error;
  }
}
