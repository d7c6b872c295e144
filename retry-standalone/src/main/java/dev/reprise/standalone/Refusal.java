package dev.reprise.standalone;

import com.google.errorprone.annotations.FormatMethod;
import dev.reprise.config.KnownKeys;
import dev.reprise.embedded.EmbeddedPostgres;
import dev.reprise.store.UnsuitableDatabaseException;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.core.NestedExceptionUtils;

/** A reason not to start, in words for the person at the terminal. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  @FormatMethod
  Refusal(String format, Object... arguments) {
    super(format.formatted(arguments));
  }

  /** One line for any failure to start. The whole of an unforeseen one goes to the log file. */
  static String explain(Throwable failure) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    if (root instanceof Refusal
        || root instanceof EmbeddedPostgres.OtherVersionException
        || root instanceof UnsuitableDatabaseException) {
      return String.valueOf(root.getMessage());
    }
    if (root instanceof UnboundConfigurationPropertiesException unbound) {
      return KnownKeys.complaint(
          unbound.getUnboundProperties().stream().map(p -> p.getName().toString()).toList());
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof BindException binding) {
        return binding.getName() + ": " + root.getMessage();
      }
    }
    LoggerFactory.getLogger(Refusal.class).info("Could not start", failure);
    return "could not start: " + root;
  }
}
