package dev.reprise.scheduler.outcome;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Decision;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.Catch;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.job.AttemptRecord;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.Progress;
import dev.reprise.wire.Outcome;
import dev.reprise.wire.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The changes that a batch of reports calls for. */
final class Settlement {
  /** The wait of a job that no policy has set one for. */
  private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

  final List<Report> reports = new ArrayList<>();
  final List<AttemptRecord> attempts = new ArrayList<>();
  final List<Progress> advanced = new ArrayList<>();
  final List<Ending> endings = new ArrayList<>();

  /** The successes that a follow-on job comes after. */
  final List<Report> leading = new ArrayList<>();

  final List<Acceptor.Accepted> followers = new ArrayList<>();

  private final Catch claims;
  private final Instant now;
  private final Trips trips;

  Settlement(Catch claims, Trips trips) {
    this.claims = claims;
    this.trips = trips;
    now = claims.now();
  }

  void add(Report report) {
    reports.add(report);
    Progress job = report.job().progress();
    Outcome.Kind kind = report.outcome().kind();
    if (job.cancelled()) {
      cancel(report);
    } else if (kind == Outcome.Kind.SUCCEEDED) {
      succeed(report);
    } else if (kind == Outcome.Kind.FAILED) {
      fail(report);
    } else if (kind == Outcome.Kind.UNHANDLED) {
      hold(job, SHORT_WAIT);
    } else {
      advanced.add(job.next(job.attempts(), job.dueAt(), job.tier()));
    }
  }

  private void cancel(Report report) {
    Progress job = report.job().progress();
    boolean ran = Report.ran(report.outcome());
    if (ran) {
      attempts.add(report.attempt(report.outcome().kind().label()));
    }
    endings.add(Ending.finished(job, job.attempts() + (ran ? 1 : 0), Ending.State.CANCELLED));
  }

  private void succeed(Report report) {
    Progress job = report.job().progress();
    trips.holds(report, false);
    attempts.add(report.attempt(Outcome.Kind.SUCCEEDED.label()));
    endings.add(Ending.finished(job, job.attempts() + 1, Ending.State.SUCCEEDED));
    if (!report.job().job().then().isEmpty()) {
      leading.add(report);
    }
  }

  private void fail(Report report) {
    Progress job = report.job().progress();
    Failure failure = report.outcome().failure();
    int made = job.attempts() + 1;
    Decision decision =
        report
            .job()
            .policy()
            .decide(
                made - job.attemptsBefore(),
                failure,
                now,
                job.deadline() == null ? null : Instant.ofEpochMilli(job.deadline()),
                ThreadLocalRandom.current());
    DeathReason death = decision instanceof Decision.Die die ? die.reason() : null;
    boolean retryable =
        !(decision instanceof Decision.Ignore) && death != DeathReason.NOT_RETRYABLE;
    if (trips.holds(report, retryable) && death != DeathReason.DEADLINE) {
      hold(job, decision instanceof Decision.Retry retry ? retry.delay() : SHORT_WAIT);
      return;
    }
    attempts.add(report.attempt(AttemptRecord.outcomeOf(decision)));
    switch (decision) {
      case Decision.Retry(Duration delay) -> {
        Progress next = job.next(made, Progress.dueAfter(now, delay), Tier.after(delay.toMillis()));
        advanced.add(claims.offerRetry(report.job().with(next)).progress());
      }
      case Decision.Die(DeathReason reason) -> endings.add(Ending.dead(job, made, reason, failure));
      case Decision.Ignore _ -> endings.add(Ending.finished(job, made, Ending.State.IGNORED));
    }
  }

  /** Makes the job wait without spending an attempt. */
  private void hold(Progress job, Duration wait) {
    advanced.add(job.next(job.attempts(), Progress.dueAfter(now, wait), job.tier()));
  }
}
