package dev.reprise.scheduler.outcome;

import static java.util.Objects.requireNonNull;

import dev.reprise.consumer.SizedBatches;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.scheduler.dispatch.Catch;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Duplicates;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.JobRequest;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Starts the next job of a chain, in the transaction that records the success before it. */
@Component
final class FollowOns {
  private final Jobs jobs;
  private final Lanes lanes;
  private final Duplicates duplicates;
  private final Acceptor acceptor;

  FollowOns(Jobs jobs, Lanes lanes, Duplicates duplicates, Acceptor acceptor) {
    this.jobs = jobs;
    this.lanes = lanes;
    this.duplicates = duplicates;
    this.acceptor = acceptor;
  }

  List<Acceptor.Accepted> start(List<Report> successes, Catch claims) {
    List<Acceptor.Accepted> accepted = new ArrayList<>();
    for (List<Report> chunk :
        SizedBatches.of(successes, report -> report.job().progress().size())) {
      Map<Long, Job> unread =
          jobs.load(
              chunk.stream()
                  .map(report -> report.job().job())
                  .filter(job -> job.payload() == null)
                  .map(Job::serial)
                  .toList(),
              Integer.MAX_VALUE);
      List<NewJob> next = new ArrayList<>();
      for (Report report : chunk) {
        Job parent = report.job().job();
        next.add(follow(unread.getOrDefault(parent.serial(), parent), report.outcome().result()));
      }
      accepted.add(
          acceptor.accept(duplicates.keepAll(next).fresh(), claims.now(), claims::offerNew));
    }
    return accepted;
  }

  /** The job has its parent's key, headers, tags and policy, and the result as its value. */
  private NewJob follow(Job parent, byte @Nullable [] result) {
    String queue = parent.lane().queue();
    String type = parent.then().getFirst();
    String id = "then-" + Long.toString(parent.serial(), 36);
    Payload payload = requireNonNull(parent.payload());
    var request =
        new JobRequest(
            queue,
            type,
            id,
            null,
            requireNonNull(parent.policy()).policy().text(),
            null,
            0,
            null,
            parent.tags(),
            parent.then().subList(1, parent.then().size()),
            parent.ordered(),
            parent.origin(),
            new Payload(payload.key(), result, payload.headers()));
    try {
      return new NewJob(
          lanes.open(queue, type), id, request, parent.policy(), null, parent.serial());
    } catch (InvalidFieldException e) {
      Failure error = Failure.named(DeathReason.INVALID.label(), "reprise-then: " + e.problem());
      // Kept as the record that would have asked for it, like any other invalid job.
      JobRequest whole = JobRequest.salvage(request.write());
      return new NewJob(lanes.nearest(queue, type), id, whole, null, null, parent.serial())
          .dead(DeathReason.INVALID, error);
    }
  }
}
