package dev.reprise.api.job;

import static java.util.Objects.requireNonNull;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.api.limit.PayloadMemory;
import dev.reprise.content.Contents;
import dev.reprise.store.Database;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.search.AttemptLog;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.JobSearch;
import dev.reprise.store.search.JobSummaries;
import dev.reprise.store.search.JobSummary;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Names;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Finds and reads jobs, and shows each caller what their role allows. */
@Component
public final class JobReads {
  private final Database database;
  private final JobSearch search;
  private final JobSummaries summaries;
  private final Jobs jobs;
  private final AttemptLog attempts;
  private final PayloadMemory memory;
  private final JobActionLog actions;
  private final Contents decoder;
  private final ContentSearch contents;

  JobReads(
      Database database,
      JobSearch search,
      JobSummaries summaries,
      Jobs jobs,
      AttemptLog attempts,
      PayloadMemory memory,
      JobActionLog actions,
      Contents decoder,
      ContentSearch contents) {
    this.contents = contents;
    this.actions = actions;
    this.decoder = decoder;
    this.memory = memory;
    this.database = database;
    this.search = search;
    this.summaries = summaries;
    this.jobs = jobs;
    this.attempts = attempts;
  }

  public JobDetail get(Caller caller, String queue, String id) {
    String stored = caller.require(Role.VIEWER, queue);
    record Read(JobView view, int size, @Nullable Payload payload) {}
    int room = PayloadMemory.SMALL;
    while (true) {
      int most = room;
      Read read =
          database.read(now -> {
            JobSummary job =
                summaries.find(stored, Names.id(id)).orElseThrow(() -> missing(stored, id));
            Job bytes = requireNonNull(jobs.load(List.of(job.serial()), most).get(job.serial()));
            return new Read(JobView.of(job, caller, now), job.size(), bytes.payload());
          });
      if (read.payload() != null) {
        return JobDetail.decoded(read.view(), read.payload(), decoder);
      }
      // Outside the transaction, so that no connection is held through the wait.
      room = read.size();
      memory.reserveForAnswer(room);
    }
  }

  /** The last accepted first. */
  public Page<ListedJob> list(Caller caller, Filter filter, Paging paging) {
    if (filter.hasContent()) {
      return scan(caller, filter, paging);
    }
    return database.read(now -> {
      JobFilter resolved = filter.resolve(caller, Role.VIEWER, now);
      JobSearch.Found found = search.find(resolved, paging.number(Long.MAX_VALUE), paging.size());
      boolean cutShort = found.next() != null && found.serials().size() < paging.size();
      return new Page<>(
          listed(caller, found.serials(), now),
          Fields.optional(found.next(), Paging::cursorOf),
          cutShort ? new Page.Progress(found.scanned(), 0, search.mostJobs(resolved)) : null);
    });
  }

  private Page<ListedJob> scan(Caller caller, Filter filter, Paging paging) {
    JobFilter resolved = filter.resolve(caller, Role.VIEWER, database.now());
    Page<Long> page =
        contents.page(
            filter,
            paging,
            database.read(_ -> search.mostJobs(resolved)),
            rest -> {
              JobSearch.Found found =
                  database.read(
                      _ -> search.find(resolved, rest.number(Long.MAX_VALUE), ContentSearch.BATCH));
              return new ContentSearch.Candidates(
                  found.serials(),
                  found.serials(),
                  found.scanned(),
                  Fields.optional(found.next(), Paging::cursorOf));
            });
    return database.read(now -> page.with(listed(caller, page.items(), now)));
  }

  /** Jobs that the caller is known to have access to. */
  public List<JobView> views(Caller caller, List<Long> serials, Instant now) {
    return summaries.load(serials).stream().map(job -> JobView.of(job, caller, now)).toList();
  }

  /** As {@link #views}, with the keys that the caller may see. */
  public List<ListedJob> listed(Caller caller, List<Long> serials, Instant now) {
    Map<Long, byte[]> keys = summaries.keys(serials, ListedJob.MAX_KEY_BYTES);
    return summaries.load(serials).stream()
        .map(job ->
            new ListedJob(
                JobView.of(job, caller, now),
                caller.seesContent(job.queue()) ? Bytes.of(keys.get(job.serial())) : null))
        .toList();
  }

  /** Oldest first. */
  public Page<AttemptView> attempts(Caller caller, String queue, String id, Paging paging) {
    long serial = serial(caller, Role.VIEWER, queue, id);
    boolean content = caller.seesContent(Names.queue(queue));
    int limit = paging.size();
    return Page.of(
            attempts.page(serial, paging.number(0), limit + 1), limit, AttemptLog.Entry::number)
        .map(attempt -> AttemptView.of(attempt, content));
  }

  /** What operators did to the job, oldest first. Who they were is for operators to see. */
  public List<JobActionLog.JobAction> actions(Caller caller, String queue, String id) {
    long serial = serial(caller, Role.VIEWER, queue, id);
    boolean named = caller.seesContent(Names.queue(queue));
    return actions.of(List.of(serial)).getOrDefault(serial, List.of()).stream()
        .map(did ->
            named
                ? did
                : new JobActionLog.JobAction(did.at(), did.action(), "an operator", did.replay()))
        .toList();
  }

  /** Refuses the call unless the caller has the role for the queue and the job exists. */
  public long serial(Caller caller, Role role, String queue, String id) {
    String stored = caller.require(role, queue);
    return database
        .read(_ -> summaries.serial(stored, Names.id(id)))
        .orElseThrow(() -> missing(stored, id));
  }

  private static RuntimeException missing(String queue, String id) {
    return Problems.notFound("The queue '%s' has no job '%s'".formatted(queue, id.strip()));
  }
}
