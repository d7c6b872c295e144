package dev.reprise.api.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.DeathReason;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.store.search.JobSummary;
import dev.reprise.wire.internal.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Says where a job stands: "Attempt 2 of 5 failed: connection refused. Next in 30 s."
 *
 * @param error as the caller may see it
 */
record StatusLine(
    JobSummary.Standing job,
    @Nullable StoredPolicy policy,
    @Nullable ErrorJson error,
    Instant now) {
  private static final int MAX_ERROR = 200;

  String text() {
    return switch (job.state()) {
      case "waiting" -> past() + next();
      case "dispatched" -> attempt(job.attempts() + 1) + " has been sent to the workers.";
      case "succeeded" -> "Succeeded on attempt " + job.attempts() + ".";
      case "ignored" ->
          "Attempt " + job.attempts() + " ended with an error that the policy ignores" + why();
      case "cancelled" -> "Cancelled after " + attempts() + ".";
      default -> death() + why();
    };
  }

  private String past() {
    if (job.attempts() == 0) {
      return "Not run yet.";
    }
    return job.attempts() == job.attemptsBefore()
        ? "Replayed after " + attempts() + "."
        : attempt(job.attempts()) + " failed" + why();
  }

  private String next() {
    if (job.hold() != null) {
      return " Held: " + Wording.hold(job.hold()) + ".";
    }
    Instant due = requireNonNull(job.dueAt());
    return due.isAfter(now)
        ? " Next in " + Wording.span(Duration.between(now, due)) + "."
        : " Due now.";
  }

  private String death() {
    return switch (DeathReason.ofLabel(requireNonNull(job.reason()))) {
      case EXHAUSTED -> "Gave up after " + attempts();
      case DEADLINE -> "Reached its deadline after " + attempts();
      case NOT_RETRYABLE -> "Attempt " + job.attempts() + " failed for good";
      case INVALID -> "The record could not be understood";
      case TOO_LARGE -> "Too large to send to a worker";
      case ID_CONFLICT -> "Its id was taken";
      case ADOPTED -> "Adopted from a dead-letter topic";
    };
  }

  /** A replay grants a fresh allowance, on top of the attempts before it. */
  private String attempt(int number) {
    OptionalInt allowed = policy == null ? OptionalInt.empty() : policy.policy().maxAttempts();
    return "Attempt "
        + number
        + (allowed.isPresent() ? " of " + (job.attemptsBefore() + allowed.getAsInt()) : "");
  }

  private String attempts() {
    return job.attempts() + (job.attempts() == 1 ? " attempt" : " attempts");
  }

  private String why() {
    if (error == null) {
      return ".";
    }
    String line =
        requireNonNullElse(error.message(), "").strip().lines().findFirst().orElse(error.name());
    String text = Text.oneLine(requireNonNull(line), MAX_ERROR);
    return ": " + text + (text.matches(".*[.!?…]") ? "" : ".");
  }
}
