package dev.reprise.worker.internal.run;

import dev.reprise.policy.Decision;
import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Terms;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds the retries that are due so soon that the worker may run them itself. */
final class ShortRetries {
  private static final int MAX_POLICIES = 256;

  private final Map<String, Optional<RetryPolicy>> policies = new ConcurrentHashMap<>();

  /** The job's next attempt, or null if what follows is for the scheduler to decide. */
  @Nullable Task after(
      Task failed, Failure failure, long startedAt, long endedAt, long endedNanos) {
    Dispatch job = failed.job();
    Terms terms = job.terms();
    // The commit that let a suspect start covers one attempt.
    if (terms == null || terms.policy() == null || failed.priority().suspicion() > 0) {
      return null;
    }
    RetryPolicy policy = policyOf(terms.policy()).orElse(null);
    if (policy == null) {
      return null;
    }
    int made = job.attempt() - terms.attemptsBefore();
    Instant deadline = job.deadline() == null ? null : Instant.ofEpochMilli(job.deadline());
    Decision decision =
        policy.decide(
            made, failure, Instant.ofEpochMilli(endedAt), deadline, ThreadLocalRandom.current());
    if (!(decision instanceof Decision.Retry(Duration delay))) {
      return null;
    }
    long wait = delay.toMillis();
    // Keeping the short draws and letting the scheduler draw again would skew the jitter.
    long longest = failure.delay() == null ? Math.max(wait, policy.waitAfter(made).maxMs()) : wait;
    long first = failed.kept() == null ? startedAt : failed.kept().firstStartedAt();
    if (endedAt + longest - first >= Terms.LOCAL_RETRY_MILLIS) {
      return null;
    }
    // The end was rounded down, and a wait must not be.
    long dueAt = endedAt + wait + Long.signum(wait);
    var kept = new Task.Kept(first, endedNanos + TimeUnit.MILLISECONDS.toNanos(wait));
    return new Task(job.next(dueAt), failed.priority(), failed.delivery(), kept);
  }

  private Optional<RetryPolicy> policyOf(String text) {
    Optional<RetryPolicy> known = policies.get(text);
    if (known != null) {
      return known;
    }
    if (policies.size() >= MAX_POLICIES) {
      policies.clear();
    }
    return policies.computeIfAbsent(text, ShortRetries::parse);
  }

  private static Optional<RetryPolicy> parse(String text) {
    try {
      return Optional.of(RetryPolicy.parse(PolicyText.decode(text)));
    } catch (InvalidFieldException _) {
      // A later release's scheduler may know more fields, and can still decide.
      return Optional.empty();
    }
  }
}
