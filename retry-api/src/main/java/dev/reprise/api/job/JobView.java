package dev.reprise.api.job;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.Versions;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.store.action.JobLocks;
import dev.reprise.store.job.Cause;
import dev.reprise.store.search.JobSummary;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as a list shows it, without its bytes.
 *
 * @param status one sentence or two for people
 * @param held why it is not running although it may be due
 * @param group the group of its death
 * @param size the bytes of key, value and headers
 * @param previous the job whose success started this one
 * @param following the job that this one's success started
 * @param redacted whether the caller's role hides payloads and error text
 */
public record JobView(
    String id,
    String queue,
    String type,
    String state,
    @Nullable String reason,
    String status,
    @Nullable String held,
    int attempts,
    @Nullable Instant nextAttemptAt,
    @Nullable Instant deadlineAt,
    Instant acceptedAt,
    @Nullable Instant endedAt,
    @Nullable Instant editedAt,
    @Nullable PolicyJson policy,
    @Nullable ErrorJson lastError,
    @Nullable String group,
    List<String> tags,
    List<String> then,
    boolean ordered,
    @Nullable OriginJson origin,
    JobSummary.@Nullable Link previous,
    JobSummary.@Nullable Link following,
    int size,
    boolean redacted) {

  /** Its entity tag, which changes with each attempt and each action. */
  public String version() {
    return Versions.of(new JobLocks.Version(state, attempts, nextAttemptAt, endedAt));
  }

  /** Leaves out what the caller may not see. */
  public static JobView of(JobSummary job, Caller caller, Instant now) {
    JobSummary.Standing standing = job.standing();
    boolean content = caller.seesContent(job.queue());
    ErrorJson error = ErrorJson.of(job.lastError(), content);
    boolean unfinished =
        standing.state().equals("waiting") || standing.state().equals("dispatched");
    return new JobView(
        job.id(),
        job.queue(),
        job.type(),
        standing.state(),
        standing.reason(),
        new StatusLine(standing, job.policy(), error, now).text(),
        standing.hold(),
        standing.attempts(),
        unfinished ? standing.dueAt() : null,
        unfinished ? standing.deadline() : null,
        job.acceptedAt(),
        standing.endedAt(),
        job.editedAt(),
        Fields.optional(job.policy(), stored -> PolicyJson.of(null, stored.policy().text())),
        error,
        Fields.optional(standing.cause(), Cause::label),
        job.tags(),
        job.then(),
        job.ordered(),
        Fields.optional(job.origin(), OriginJson::of),
        job.previous(),
        job.following(),
        job.size(),
        !content);
  }
}
