package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.reprise.api.access.Caller;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.job.AttemptView;
import dev.reprise.api.job.Filter;
import dev.reprise.api.job.JobDetail;
import dev.reprise.api.job.JobView;
import dev.reprise.api.limit.PayloadMemory;
import dev.reprise.store.Database;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.search.AttemptLog;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.JobSummaries;
import dev.reprise.store.search.JobSummary;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes dead jobs as JSON Lines, holding only a few in memory and no transaction while it writes.
 */
@Component
public final class Exports {
  static final String MEDIA_TYPE = "application/x-ndjson";
  private static final int PAGE = 2000;
  private static final int MAX_BYTES = 1 << 20;

  /** A job with all that discarding it would destroy. */
  record Line(
      @JsonUnwrapped JobDetail job,
      Iterator<AttemptView> history,
      List<JobActionLog.JobAction> actions,
      JobReplays.@Nullable OriginalJob original) {}

  private final Database database;
  private final Selections selections;
  private final DeadJobs dead;
  private final JobSummaries summaries;
  private final Jobs jobs;
  private final Audit audit;
  private final PayloadMemory memory;
  private final ObjectWriter lines;
  private final AttemptLog attempts;
  private final JobActionLog actions;
  private final JobReplays replays;

  Exports(
      Database database,
      Selections selections,
      DeadJobs dead,
      JobSummaries summaries,
      Jobs jobs,
      Audit audit,
      PayloadMemory memory,
      JsonMapper json,
      AttemptLog attempts,
      JobActionLog actions,
      JobReplays replays) {
    this.replays = replays;
    this.actions = actions;
    this.attempts = attempts;
    this.database = database;
    this.selections = selections;
    this.dead = dead;
    this.summaries = summaries;
    this.jobs = jobs;
    this.audit = audit;
    this.memory = memory;
    lines =
        json.writer()
            .without(
                SerializationFeature.INDENT_OUTPUT, SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .without(StreamWriteFeature.FLUSH_PASSED_TO_STREAM);
  }

  /** Each line is a job with its bytes and history, the first accepted first. */
  public void export(
      Caller caller, Filter asked, @Nullable String text, HttpServletResponse response)
      throws IOException {
    Selection selection = selections.dead(caller, asked, text);
    JobFilter filter = selection.resolve(caller);
    Map<String, ?> detail = Map.of("filter", selections.shown(selection.filter()));
    database.write(now -> {
      audit.record(caller, "dlq.export", Selections.onlyQueue(filter.queues()), null, detail);
      return now;
    });
    response.setContentType(MEDIA_TYPE);
    var out = new BufferedOutputStream(response.getOutputStream(), 64 << 10);
    try {
      dead.forEachPage(filter, PAGE, page -> write(caller, filter, page, out));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
    out.flush();
  }

  private void write(Caller caller, JobFilter filter, List<Long> serials, OutputStream out) {
    List<JobSummary> page = database.read(now -> summaries.load(serials));
    for (int from = 0, to = 0; from < page.size(); from = to) {
      long bytes = 0;
      while (to < page.size() && bytes < MAX_BYTES) {
        bytes += page.get(to++).size();
      }
      memory.reserveForAnswer(bytes);
      write(details(caller, filter, page.subList(from, to)), out);
    }
  }

  private void write(Map<Long, JobDetail> part, OutputStream out) {
    List<Long> serials = List.copyOf(part.keySet());
    var history = new AttemptReader(database, attempts, serials);
    Map<Long, List<JobActionLog.JobAction>> done = database.read(_ -> actions.of(serials));
    part.forEach((serial, job) -> {
      lines.writeValue(
          out,
          new Line(
              job,
              history.of(serial),
              done.getOrDefault(serial, List.of()),
              job.job().editedAt() == null ? null : replays.original(serial).orElse(null)));
      try {
        out.write('\n');
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
  }

  /**
   * By serial. Leaves out the jobs that have been replayed or discarded since they were selected.
   */
  private Map<Long, JobDetail> details(Caller caller, JobFilter filter, List<JobSummary> part) {
    return database.read(now -> {
      Map<Long, Job> stored =
          jobs.load(
              dead.unchanged(filter, part.stream().map(JobSummary::serial).toList()),
              Integer.MAX_VALUE);
      Map<Long, JobDetail> details = new TreeMap<>();
      for (JobSummary summary : part) {
        Job job = stored.get(summary.serial());
        if (job != null) {
          details.put(
              summary.serial(),
              JobDetail.of(JobView.of(summary, caller, now), requireNonNull(job.payload())));
        }
      }
      return details;
    });
  }
}
