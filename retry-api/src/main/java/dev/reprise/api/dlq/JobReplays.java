package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.HeaderJson;
import dev.reprise.api.http.Problems;
import dev.reprise.api.http.Versions;
import dev.reprise.api.job.JobDetail;
import dev.reprise.api.job.JobReads;
import dev.reprise.api.limit.PayloadMemory;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.content.Contents;
import dev.reprise.content.Decoded;
import dev.reprise.content.registry.Part;
import dev.reprise.store.Database;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.store.action.JobLocks;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.replay.Edit;
import dev.reprise.store.replay.QueueDeniedException;
import dev.reprise.store.replay.Replays;
import dev.reprise.store.replay.Rewrites;
import dev.reprise.wire.internal.Names;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Replays one job, and shows what it was before an edit. */
@Component
public final class JobReplays {
  /**
   * A job as it was accepted.
   *
   * @param editedAt when it was first edited
   * @param policy null for a record that could not be understood
   */
  public record OriginalJob(
      Instant editedAt,
      String type,
      @Nullable PolicyJson policy,
      @Nullable Bytes key,
      @Nullable Bytes value,
      List<HeaderJson> headers,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Decoded decoded) {}

  private final Database database;
  private final JobReads reads;
  private final Jobs jobs;
  private final Replays replays;
  private final Rewrites rewrites;
  private final Audit audit;
  private final PayloadMemory memory;
  private final JobLocks locks;
  private final JobActionLog actions;
  private final RepeatedCalls calls;
  private final Contents contents;

  JobReplays(
      Database database,
      JobReads reads,
      Jobs jobs,
      Replays replays,
      Rewrites rewrites,
      Audit audit,
      PayloadMemory memory,
      JobLocks locks,
      JobActionLog actions,
      RepeatedCalls calls,
      Contents contents) {
    this.contents = contents;
    this.calls = calls;
    this.actions = actions;
    this.locks = locks;
    this.database = database;
    this.reads = reads;
    this.jobs = jobs;
    this.replays = replays;
    this.rewrites = rewrites;
    this.audit = audit;
    this.memory = memory;
  }

  /** Gives the job as it then is. Mending an invalid job may have changed its queue and id. */
  public JobDetail replay(
      Caller caller,
      String queue,
      String id,
      JobEdit changes,
      @Nullable String ifMatch,
      @Nullable String key) {
    long serial = reads.serial(caller, Role.OPERATOR, queue, id);
    Edit edit = changes.toEdit();
    replays.check(edit);
    var call = RepeatedCalls.key(caller, key, "job.replay", List.of(serial, changes));
    try {
      Job job =
          database.write(now -> {
            calls.once(
                call,
                () -> {
                  Versions.require(ifMatch, locks.lock(serial).orElse(null), "The job");
                  if (!replays.replay(
                      serial, edit, other -> caller.may(Role.OPERATOR, other), now)) {
                    throw Problems.conflict(
                        "Only a dead job, or a cancelled one with no attempt under way, can be replayed");
                  }
                  audit.record(
                      caller,
                      "job.replay",
                      Names.queue(queue),
                      Names.id(id),
                      Map.of("edited", changes.parts()));
                  actions.append(List.of(serial), edit.kind(), caller.name(), null);
                  return serial;
                });
            return requireNonNull(jobs.load(List.of(serial), -1).get(serial));
          });
      return reads.get(caller, job.lane().queue(), job.id());
    } catch (QueueDeniedException e) {
      throw Problems.forbidden(requireNonNull(e.getMessage()));
    }
  }

  public OriginalJob original(Caller caller, String queue, String id) {
    return rewrites
        .original(reads.serial(caller, Role.OPERATOR, queue, id))
        .map(job -> view(job, true))
        .orElseThrow(() -> Problems.notFound("The job has never been edited"));
  }

  Optional<OriginalJob> original(long serial) {
    return rewrites.original(serial).map(job -> view(job, false));
  }

  private OriginalJob view(Rewrites.Original job, boolean decode) {
    memory.reserveForAnswer(job.payload().size());
    return new OriginalJob(
        job.editedAt(),
        job.type(),
        Fields.optional(job.policy(), stored -> PolicyJson.of(null, stored.policy().text())),
        Bytes.of(job.payload().key()),
        Bytes.of(job.payload().value()),
        HeaderJson.of(job.payload().headers()),
        decode ? contents.decode(job.payload(), Part.VALUE) : null);
  }
}
