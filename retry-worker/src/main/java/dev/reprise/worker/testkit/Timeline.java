package dev.reprise.worker.testkit;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Decision;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.policy.internal.Moment;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.internal.invoke.Invocation;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A kit's jobs and its clock. */
final class Timeline {
  /** Real time, after which a handler's future counts as having timed out. */
  private static final Duration LONGEST_FUTURE = Duration.ofSeconds(10);

  private final Invoker invoker;
  private final Function<JobRequest, Route> routes;
  private final Random random = new Random(0);
  private final Map<String, KitJob> byId = new HashMap<>();
  private final TreeMap<Instant, Deque<KitJob>> waiting = new TreeMap<>();
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

  Timeline(Invoker invoker, Function<JobRequest, Route> routes) {
    this.invoker = invoker;
    this.routes = routes;
  }

  Instant now() {
    return now;
  }

  KitJob accept(JobRequest request, RetryPolicy policy) {
    var job = new KitJob(requireNonNullElse(request.id(), "job-" + byId.size()), request, policy);
    KitJob same = byId.putIfAbsent(request.queue() + "/" + job.id, job);
    if (same == null) {
      job.deadline = policy.deadlineFrom(now).orElse(null);
      Moment notBefore = request.notBefore();
      decide(job, request.failure(), notBefore == null ? null : notBefore.from(now));
      return job;
    }
    if (!same.request.type().equals(request.type())
        || !same.request.payload().equals(request.payload())) {
      job.state = KitJob.State.DEAD;
      job.reason = DeathReason.ID_CONFLICT;
      return job;
    }
    return same;
  }

  void replay(KitJob job) {
    if (job.state != KitJob.State.DEAD) {
      throw new IllegalStateException("Only a dead job can be replayed, not " + job);
    }
    job.attemptsBeforeReplay = job.attempts;
    job.deadline = job.policy.deadlineFrom(now).orElse(null);
    job.reason = null;
    decide(job, null, null);
  }

  void runUntil(@Nullable Instant end) {
    while (!waiting.isEmpty() && (end == null || !waiting.firstKey().isAfter(end))) {
      now = waiting.firstKey();
      Deque<KitJob> due = waiting.firstEntry().getValue();
      while (!due.isEmpty()) {
        runFirst(due);
      }
      waiting.remove(now);
    }
    now = requireNonNullElse(end, now);
  }

  /** Runs the first job, and with it those due at the same time that fit into its batch. */
  private void runFirst(Deque<KitJob> due) {
    Route route = routes.apply(due.element().request);
    int size = route instanceof Route.Batched batched ? batched.size() : 1;
    List<KitJob> jobs =
        due.stream().filter(job -> routes.apply(job.request).equals(route)).limit(size).toList();
    jobs.forEach(due::remove);

    var ended = new CompletableFuture<List<Result>>();
    List<Attempt> attempts = jobs.stream().map(KitJob::nextAttempt).toList();
    Invocation call = invoker.prepare(route, attempts, ended::complete);
    call.run();
    long patience = Math.min(attempts.getFirst().timeout().toMillis(), LONGEST_FUTURE.toMillis());
    if (ended
        .copy()
        .completeOnTimeout(List.of(), patience, TimeUnit.MILLISECONDS)
        .join()
        .isEmpty()) {
      call.abort("timeout", "The handler's future did not complete");
    }
    List<Result> results = ended.join();
    for (int i = 0; i < jobs.size(); i++) {
      record(jobs.get(i), results.get(i));
    }
  }

  private void record(KitJob job, Result result) {
    job.runs.add(new KitJob.Run(++job.attempts, now, job.wait, result.failure(), result.bytes()));
    if (result.failure() != null) {
      decide(job, result.failure(), null);
      return;
    }
    job.state = KitJob.State.SUCCEEDED;
    if (!job.request.then().isEmpty()) {
      job.followOn = accept(job.request.followOn(null, result.bytes()), job.policy);
    }
  }

  private void decide(KitJob job, @Nullable Failure failure, @Nullable Instant notBefore) {
    int spent = job.attempts - job.attemptsBeforeReplay;
    Decision decision = job.policy.decide(spent, failure, notBefore, now, job.deadline, random);
    switch (decision) {
      case Decision.Retry(Duration delay) -> {
        job.state = KitJob.State.WAITING;
        job.wait = delay;
        job.due = now.plus(delay);
        waiting.computeIfAbsent(job.due, _ -> new ArrayDeque<>()).add(job);
      }
      case Decision.Die(var reason) -> {
        job.state = KitJob.State.DEAD;
        job.reason = reason;
      }
      case Decision.Ignore _ -> job.state = KitJob.State.IGNORED;
    }
  }
}
