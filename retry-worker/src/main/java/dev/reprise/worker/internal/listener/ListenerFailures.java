package dev.reprise.worker.internal.listener;

import dev.reprise.policy.Failure;
import dev.reprise.worker.JobFailure;
import dev.reprise.worker.internal.invoke.Failures;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.listener.ExceptionClassifier;
import org.springframework.kafka.listener.ListenerExecutionFailedException;

/** Reads a listener's exception, in the same way for its first run and for later ones. */
final class ListenerFailures {
  /** What Spring itself never retries, such as a record that cannot be converted. */
  private static final List<Class<? extends Throwable>> FATAL =
      ExceptionClassifier.defaultFatalExceptionsList();

  private ListenerFailures() {}

  static Failure of(Exception thrown) {
    return Failures.of(asThrown(thrown));
  }

  /** The listener's own exception without Spring's wrappers, permanent if Spring calls it fatal. */
  static RuntimeException asThrown(Exception thrown) {
    List<Throwable> causes = Failure.causes(thrown);
    Throwable error =
        causes.stream().filter(cause -> !isWrapper(cause)).findFirst().orElse(causes.getLast());
    return FATAL.stream().anyMatch(type -> type.isInstance(error))
        ? JobFailure.of(error).permanent()
        : new CompletionException(error);
  }

  private static boolean isWrapper(Throwable error) {
    return error instanceof ListenerExecutionFailedException
        || error instanceof BatchListenerFailedException;
  }

  /**
   * The failure of a whole batch has no names and no verdict. One record may have caused it, and
   * the error rules must not ignore or abort the others for that.
   */
  static Failure sharedBy(int records, Failure failure) {
    String message = "One of a batch of " + records + " that failed with " + failure.name();
    return new Failure(
        Failure.UNNAMED,
        List.of(),
        message,
        failure.stackTrace(),
        Failure.Verdict.RETRYABLE,
        failure.delay(),
        failure.minDelay());
  }
}
