package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.job.Filter;
import dev.reprise.api.job.JobReads;
import dev.reprise.api.job.ListedJob;
import dev.reprise.store.Database;
import dev.reprise.store.erase.Eraser;
import dev.reprise.store.erase.UnusedTraces;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Erases jobs in any state, with all that they left. A filter's times are those of acceptance. */
@Component
public final class Erasures {
  /**
   * What a selection holds, for someone who is about to erase it.
   *
   * @param filter the one that the jobs were counted by
   */
  public record Preview(BulkResult dryRun, Filter filter, List<ListedJob> samples) {}

  private static final int SAMPLES = 20;

  private final Database database;
  private final Selections selections;
  private final Scans scans;
  private final Eraser eraser;
  private final UnusedTraces traces;
  private final JobReads reads;
  private final Audit audit;
  private final RepeatedCalls calls;

  Erasures(
      Database database,
      Selections selections,
      Scans scans,
      Eraser eraser,
      UnusedTraces traces,
      JobReads reads,
      Audit audit,
      RepeatedCalls calls) {
    this.database = database;
    this.selections = selections;
    this.scans = scans;
    this.eraser = eraser;
    this.traces = traces;
    this.reads = reads;
    this.audit = audit;
    this.calls = calls;
  }

  /** Jobs accepted meanwhile are left alone. One that is cut short can be repeated. */
  public BulkResult erase(Caller caller, BulkRequest request, @Nullable String key) {
    caller.requireSomewhere(Role.ADMIN);
    request.checkConfirmed();
    Selection selection =
        selections.of(caller, Among.ALL, request.filter(), request.selection(), request.isDryRun());
    List<String> queues = selection.resolve(caller).queues();
    long matched =
        request.selection() == null
            ? scans.find(selection).matched()
            : scans.sum(selection, page -> existing(page, queues).size());
    Long notApplicable = scans.notApplicable(selection);
    if (request.isDryRun()) {
      return new BulkResult(true, matched, notApplicable, selection.encode());
    }
    long erased =
        calls.inSteps(
            RepeatedCalls.key(caller, key, "jobs.erase", request),
            selection,
            () ->
                audit.record(
                    caller,
                    "jobs.erase",
                    Selections.onlyQueue(queues),
                    null,
                    Map.of(
                        "filter",
                        selections.shown(selection.filter(), "id", "tag"),
                        "matched",
                        matched)),
            (first, transaction) -> {
              scans.forEachPage(
                  first, page -> transaction.accept(() -> eraser.erase(page, queues)));
              traces.delete();
            });
    return new BulkResult(false, erased, notApplicable, null);
  }

  public Preview preview(Caller caller, String text) {
    Selection selection = selections.of(caller, Among.ALL, null, text, true);
    List<String> queues = selection.resolve(caller).queues();
    List<Long> samples = new ArrayList<>();
    long matched =
        scans.sum(
            selection,
            page -> {
              List<Long> jobs = existing(page, queues);
              jobs.reversed().stream().limit(SAMPLES - samples.size()).forEach(samples::add);
              return jobs.size();
            });
    return new Preview(
        new BulkResult(true, matched, scans.notApplicable(selection), selection.encode()),
        selection.filter(),
        database.read(now -> reads.listed(caller, samples, now)));
  }

  private List<Long> existing(List<Long> serials, @Nullable List<String> queues) {
    return database.read(_ -> eraser.existing(serials, queues));
  }
}
