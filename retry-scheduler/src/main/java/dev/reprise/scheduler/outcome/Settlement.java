package dev.reprise.scheduler.outcome;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Decision;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.ClaimBatch;
import dev.reprise.scheduler.dispatch.TypeWindow;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.job.AttemptRecord;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.store.queue.Lane;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The changes that a batch of reports calls for. A job's state changes once, however many ran. */
final class Settlement {
  /** The wait of a job that no policy has set one for. */
  private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

  /** An attempt that a handler made, whether or not the history keeps it. */
  record Run(Lane lane, long dueAt, Outcome outcome) {}

  final List<Run> runs = new ArrayList<>();
  final List<AttemptRecord> attempts = new ArrayList<>();
  final List<Progress> advanced = new ArrayList<>();
  final List<Ending> endings = new ArrayList<>();

  /** The jobs whose workers will run their next attempts too. */
  final List<LiveJob> kept = new ArrayList<>();

  /** The jobs whose dispatches are over, as they were dispatched. */
  final List<Progress> settled = new ArrayList<>();

  final List<FollowOns.Success> leading = new ArrayList<>();
  final List<Acceptor.Accepted> followers = new ArrayList<>();
  final Map<Lane, Integer> leftLines = new HashMap<>();
  final Set<Lane> handled = new HashSet<>();
  final Set<Lane> refused = new HashSet<>();

  private final ClaimBatch claims;
  private final Instant now;
  private final BreakerUpdates breakers;

  Settlement(ClaimBatch claims, BreakerUpdates breakers) {
    this.claims = claims;
    this.breakers = breakers;
    now = claims.now();
  }

  void add(Report report, @Nullable TypeWindow window) {
    LiveJob job = report.job();
    Outcome last = null;
    int runsBefore = runs.size();
    long keptMillis = 0;
    for (Outcome outcome : report.outcomes()) {
      Progress at = job.progress();
      if (!outcome.ran()) {
        // Another copy of the dispatch may yet have run.
        last = last == null ? outcome : last;
      } else if (outcome.attempt() == 0 || outcome.attempt() == at.attempts() + 1) {
        runs.add(new Run(report.lane(), dueAt(at, outcome), outcome));
        Long retryAt = outcome.retryAt();
        if (retryAt == null || isLastAllowed(job)) {
          last = outcome;
          break;
        }
        record(at, outcome, outcome.kind().label());
        long wait = Math.max(0, retryAt - requireNonNullElse(outcome.endedAt(), retryAt));
        keptMillis += wait;
        // The worker's clock trails, so if the job leaves it, retryAt would be early for the next.
        job = job.with(at.keptUntil(Progress.dueAfter(now, Duration.ofMillis(wait))));
      }
    }
    if (runs.size() > runsBefore) {
      handled.add(report.lane());
      if (window != null) {
        window.ran(runs.size() - runsBefore, keptMillis, now.toEpochMilli());
      }
    }
    if (last != null) {
      settle(job, last, window);
    } else if (runs.size() > runsBefore) {
      kept.add(job);
    }
  }

  private static long dueAt(Progress job, Outcome outcome) {
    return requireNonNullElse(outcome.dueAt(), job.dueAt());
  }

  private static boolean isLastAllowed(LiveJob job) {
    Progress at = job.progress();
    return at.attempts() + 1 - at.attemptsBefore()
        >= job.policy().maxAttempts().orElse(Integer.MAX_VALUE);
  }

  private void settle(LiveJob job, Outcome outcome, @Nullable TypeWindow window) {
    Progress at = job.progress();
    settled.add(at);
    if (window != null) {
      window.settled();
    }
    if (at.cancelled()) {
      cancel(job, outcome);
      return;
    }
    switch (outcome.kind()) {
      case SUCCEEDED -> succeed(job, outcome);
      case FAILED -> fail(job, outcome);
      case UNHANDLED -> {
        refused.add(job.job().lane());
        hold(at, SHORT_WAIT);
      }
      case RETURNED -> {
        advanced.add(at.returned(outcome.suspicion()));
        boolean late = at.deadline() != null && at.deadline() < now.toEpochMilli();
        if (window != null && outcome.suspicion() == 0 && !late) {
          window.returned(now.toEpochMilli());
        }
      }
    }
  }

  private void cancel(LiveJob job, Outcome outcome) {
    Progress at = job.progress();
    if (outcome.ran()) {
      record(at, outcome, outcome.kind().label());
    }
    end(job, Ending.finished(at, at.attempts() + (outcome.ran() ? 1 : 0), Ending.State.CANCELLED));
  }

  private void succeed(LiveJob job, Outcome outcome) {
    Progress at = job.progress();
    breakers.holds(job.job().lane(), outcome, false);
    record(at, outcome, outcome.kind().label());
    end(job, Ending.finished(at, at.attempts() + 1, Ending.State.SUCCEEDED));
    if (!job.job().then().isEmpty()) {
      leading.add(new FollowOns.Success(job, outcome.result()));
    }
  }

  private void fail(LiveJob job, Outcome outcome) {
    Progress at = job.progress();
    Failure failure = outcome.failure();
    int made = at.attempts() + 1;
    Decision decision =
        job.policy()
            .decide(
                made - at.attemptsBefore(),
                failure,
                now,
                at.deadline() == null ? null : Instant.ofEpochMilli(at.deadline()),
                ThreadLocalRandom.current());
    DeathReason death = decision instanceof Decision.Die die ? die.reason() : null;
    boolean retryable =
        !(decision instanceof Decision.Ignore) && death != DeathReason.NOT_RETRYABLE;
    if (breakers.holds(job.job().lane(), outcome, retryable) && death != DeathReason.DEADLINE) {
      hold(at, decision instanceof Decision.Retry retry ? retry.delay() : SHORT_WAIT);
      return;
    }
    record(at, outcome, AttemptRecord.outcomeOf(decision));
    switch (decision) {
      case Decision.Retry(Duration delay) -> {
        Progress next = at.next(made, Progress.dueAfter(now, delay), Tier.after(delay.toMillis()));
        advanced.add(claims.offerRetry(job.with(next)).progress());
      }
      case Decision.Die(DeathReason reason) -> end(job, Ending.dead(at, made, reason, failure));
      case Decision.Ignore _ -> end(job, Ending.finished(at, made, Ending.State.IGNORED));
    }
  }

  /** Makes the job wait without spending an attempt. */
  private void hold(Progress job, Duration wait) {
    advanced.add(job.next(job.attempts(), Progress.dueAfter(now, wait), job.tier()));
  }

  private void end(LiveJob job, Ending ending) {
    endings.add(ending);
    if (job.job().ordered()) {
      leftLines.merge(job.job().lane(), 1, Integer::sum);
    }
  }

  /** Adds the outcome to the history, as the job's next attempt. */
  private void record(Progress job, Outcome outcome, String label) {
    attempts.add(
        new AttemptRecord(
            job.serial(),
            job.attempts() + 1,
            label,
            dueAt(job, outcome),
            outcome.startedAt(),
            outcome.endedAt(),
            outcome.worker(),
            outcome.failure(),
            outcome.result()));
  }
}
