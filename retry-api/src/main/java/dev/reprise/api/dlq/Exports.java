package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNull;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.job.Filter;
import dev.reprise.api.job.JobDetail;
import dev.reprise.api.job.JobView;
import dev.reprise.api.limit.PayloadMemory;
import dev.reprise.store.Database;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.JobSummaries;
import dev.reprise.store.search.JobSummary;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;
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

  private final Database database;
  private final Selections selections;
  private final DeadJobs dead;
  private final JobSummaries summaries;
  private final Jobs jobs;
  private final Audit audit;
  private final PayloadMemory memory;
  private final ObjectWriter lines;

  Exports(
      Database database,
      Selections selections,
      DeadJobs dead,
      JobSummaries summaries,
      Jobs jobs,
      Audit audit,
      PayloadMemory memory,
      JsonMapper json) {
    this.database = database;
    this.selections = selections;
    this.dead = dead;
    this.summaries = summaries;
    this.jobs = jobs;
    this.audit = audit;
    this.memory = memory;
    lines = json.writer().without(SerializationFeature.INDENT_OUTPUT);
  }

  /** Each line is a job with its bytes, the first accepted first. */
  public void export(Caller caller, Filter selection, HttpServletResponse response)
      throws IOException {
    JobFilter filter = selections.dead(caller, Role.OPERATOR, selection);
    audit.record(
        caller,
        "dlq.export",
        Selections.onlyQueue(filter.queues()),
        null,
        Map.of("filter", selections.shown(selection)));
    response.setContentType(MEDIA_TYPE);
    var out = new BufferedOutputStream(response.getOutputStream(), 64 << 10);
    try {
      dead.forEachPage(filter, PAGE, page -> write(caller, page, out));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    out.flush();
  }

  private void write(Caller caller, List<Long> serials, OutputStream out) {
    List<JobSummary> page = database.read(now -> summaries.load(serials));
    for (int from = 0, to = 0; from < page.size(); from = to) {
      long bytes = 0;
      while (to < page.size() && bytes < MAX_BYTES) {
        bytes += page.get(to++).size();
      }
      memory.reserveForAnswer(bytes);
      for (JobDetail job : details(caller, page.subList(from, to))) {
        try {
          out.write(lines.writeValueAsBytes(job));
          out.write('\n');
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  /** Leaves out the jobs that have been replayed or discarded since they were selected. */
  private List<JobDetail> details(Caller caller, List<JobSummary> part) {
    return database.read(now -> {
      Map<Long, Job> stored =
          jobs.load(part.stream().map(JobSummary::serial).toList(), Integer.MAX_VALUE);
      List<JobDetail> details = new ArrayList<>();
      for (JobSummary summary : part) {
        Job job = stored.get(summary.serial());
        if (job != null
            && summary.standing().reason() != null
            && caller.seesContent(job.lane().queue())) {
          details.add(
              JobDetail.of(JobView.of(summary, caller, now), requireNonNull(job.payload())));
        }
      }
      return details;
    });
  }
}
