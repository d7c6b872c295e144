package dev.reprise.scheduler.outcome;

import static java.util.Objects.requireNonNull;

import dev.reprise.internal.consumer.SizedBatches;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.scheduler.dispatch.ClaimBatch;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Duplicates;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.internal.JobRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Starts the next job of a chain, in the transaction that records the success before it. */
@Component
final class FollowOns {
  /** A job that has succeeded and names another to follow it. */
  @SuppressWarnings("ArrayRecordComponent")
  record Success(LiveJob job, byte @Nullable [] result) {}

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

  List<Acceptor.Accepted> start(List<Success> successes, ClaimBatch claims) {
    List<Acceptor.Accepted> accepted = new ArrayList<>();
    for (List<Success> chunk :
        SizedBatches.of(successes, success -> success.job().progress().size())) {
      Map<Long, Job> unread =
          jobs.load(
              chunk.stream()
                  .map(success -> success.job().job())
                  .filter(job -> job.payload() == null)
                  .map(Job::serial)
                  .toList(),
              Integer.MAX_VALUE);
      List<NewJob> next = new ArrayList<>();
      for (Success success : chunk) {
        Job parent = success.job().job();
        next.add(follow(unread.getOrDefault(parent.serial(), parent), success.result()));
      }
      accepted.add(
          acceptor.accept(duplicates.keepAll(next).fresh(), claims.now(), claims::offerNew));
    }
    return accepted;
  }

  private NewJob follow(Job parent, byte @Nullable [] result) {
    String queue = parent.lane().queue();
    String id = "then-" + Long.toString(parent.serial(), 36);
    JobRequest request =
        new JobRequest(
                queue,
                parent.lane().type(),
                parent.id(),
                null,
                requireNonNull(parent.policy()).policy().text(),
                null,
                0,
                null,
                parent.tags(),
                parent.then(),
                parent.ordered(),
                parent.origin(),
                requireNonNull(parent.payload()))
            .followOn(id, result);
    String type = request.type();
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
