package dev.reprise.store.replay;

import static java.util.Objects.requireNonNull;

import dev.reprise.content.FieldEditor;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.internal.Moment;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.job.AttemptRecord;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Tier;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the jobs of one batch become. It writes none of them.
 *
 * @param editor for the edit's fields, if it has any
 * @param mayUse whether whoever asked for the replay may put a job in a queue
 */
record Reviser(
    Edit edit,
    @Nullable FieldEditor editor,
    Admission.Round admission,
    Predicate<String> mayUse,
    Instant now) {
  /**
   * A job as it starts again.
   *
   * @param renamed whether it has another queue or id than before
   * @param firstAttempt the producer's own, where its record is only now understood
   */
  record Revision(LiveJob live, boolean renamed, @Nullable AttemptRecord firstAttempt) {
    Job job() {
      return live.job();
    }
  }

  /** Whether the job's stored form changes, and so its payload is needed. */
  boolean rewrites(Stopped stopped) {
    return stopped.unread() || !edit.equals(Edit.NONE);
  }

  /** Throws {@link InvalidFieldException} if the job cannot run even with the edit. */
  Revision revise(Stopped stopped, Job job) {
    requireValue(stopped);
    if (stopped.unread()) {
      return reread(stopped, job);
    }
    Job edited = rewrites(stopped) ? edited(job) : job;
    return new Revision(start(edited, stopped, stopped.attempts(), now), false, null);
  }

  /**
   * Throws as {@link #revise} would, but opens no queue or type for a mended job. Gives the edited
   * payload, if the job came with one.
   */
  @Nullable Payload check(Stopped stopped, Job job) {
    if (!stopped.unread()) {
      return revise(stopped, job).job().payload();
    }
    requireValue(stopped);
    Payload record = edited(requireNonNull(job.payload()));
    try {
      JobRequest read = JobRequest.read(record);
      if (!mayUse.test(read.queue())) {
        throw new QueueDeniedException(read.queue());
      }
      String name = edit.policyName() == null ? read.policyName() : edit.policyName();
      PolicyText fields = edit.policy().over(read.policy());
      if (name == null) {
        fields.checkAsOverride();
      } else {
        StoredPolicy.of(fields.over(admission.policy(name)));
      }
      return record;
    } catch (InvalidFieldException e) {
      throw inHeaders(e);
    }
  }

  private void requireValue(Stopped stopped) {
    if (stopped.valueMissing() && edit.value() == null) {
      throw new InvalidFieldException(
          "value", "the dead letter held none, and its source record is gone; replay it with one");
    }
  }

  private Payload edited(Payload payload) {
    if (editor != null) {
      return edit.applyTo(payload, editor.apply(payload));
    }
    return edit.applyTo(payload, edit.value() == null ? payload.value() : edit.value().bytes());
  }

  private Job edited(Job job) {
    Payload before = requireNonNull(job.payload());
    Payload payload = edited(before);
    for (Header header : payload.headers()) {
      if (JobRequest.isReserved(header.name()) && !before.headers().contains(header)) {
        throw InvalidFieldException.of(
            "headers",
            header.name(),
            "steers only a job that is dead as invalid; give a policy instead");
      }
    }
    JobRequest.checkCount("headers", payload.headers().size(), JobRequest.MAX_HEADERS);
    PolicyText base =
        edit.policyName() == null
            ? requireNonNull(job.policy()).policy().text()
            : admission.policy(edit.policyName());
    StoredPolicy policy = StoredPolicy.of(edit.policy().over(base));
    return new Job(
        job.serial(),
        job.lane(),
        job.id(),
        policy,
        job.tags(),
        job.then(),
        job.ordered(),
        job.origin(),
        payload);
  }

  private Revision reread(Stopped stopped, Job job) {
    Payload record = requireNonNull(job.payload());
    NewJob admitted = admit(edited(record), job.id());
    JobRequest request = admitted.request();
    // Where the id in the headers was taken, the job was given another, which it keeps.
    String id = admitted.id().equals(JobRequest.salvage(record).id()) ? job.id() : admitted.id();
    var mended =
        new Job(
            job.serial(),
            admitted.lane(),
            id,
            admitted.policy(),
            request.tags(),
            request.then(),
            request.ordered(),
            request.origin(),
            request.payload());
    int made = request.attemptsMade();
    Moment notBefore = request.notBefore();
    Instant asked = notBefore == null ? now : notBefore.from(now);
    return new Revision(
        start(mended, stopped, made, asked.isAfter(now) ? asked : now),
        !id.equals(job.id()) || !mended.lane().queue().equals(job.lane().queue()),
        made == 0
            ? null
            : new AttemptRecord(
                job.serial(),
                made,
                "failed",
                null,
                null,
                now.toEpochMilli(),
                null,
                request.failure(),
                null));
  }

  private NewJob admit(Payload record, String fallbackId) {
    try {
      JobRequest read = JobRequest.read(record);
      if (!mayUse.test(read.queue())) {
        throw new QueueDeniedException(read.queue());
      }
      String policyName = edit.policyName() == null ? read.policyName() : edit.policyName();
      return admission.admit(
          new JobRequest(
              read.queue(),
              read.type(),
              read.id(),
              policyName,
              edit.policy().over(read.policy()),
              read.failure(),
              read.attemptsMade(),
              read.notBefore(),
              read.tags(),
              read.then(),
              read.ordered(),
              read.origin(),
              read.payload()),
          () -> fallbackId);
    } catch (InvalidFieldException e) {
      throw inHeaders(e);
    }
  }

  private static InvalidFieldException inHeaders(InvalidFieldException e) {
    return new InvalidFieldException("headers", e.header() + ": " + e.problem());
  }

  private LiveJob start(Job job, Stopped stopped, int attempts, Instant due) {
    Instant deadline = requireNonNull(job.policy()).policy().deadlineFrom(now).orElse(null);
    if (deadline != null && due.isAfter(deadline)) {
      throw new InvalidFieldException(
          "deadline",
          "it passed at " + deadline + "; replay with a policy whose deadline is later, or none");
    }
    return new LiveJob(
        job,
        new Progress(
            job.serial(),
            job.lane().id(),
            stopped.turn() + 1,
            attempts,
            attempts,
            due.toEpochMilli(),
            Tier.SLOW,
            deadline == null ? null : deadline.toEpochMilli(),
            job.payload() == null ? stopped.size() : job.payload().size(),
            false,
            null));
  }
}
