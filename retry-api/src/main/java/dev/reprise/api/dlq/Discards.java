package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.job.Deletions;
import dev.reprise.store.search.JobFilter;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Deletes dead jobs for good. */
@Component
public final class Discards {
  private static final int PAGE = 5000;

  private final Selections selections;
  private final DeadJobs dead;
  private final Deletions deletions;
  private final Audit audit;
  private final RepeatedCalls calls;
  private final Scans scans;

  Discards(
      Selections selections,
      DeadJobs dead,
      Deletions deletions,
      Audit audit,
      RepeatedCalls calls,
      Scans scans) {
    this.scans = scans;
    this.calls = calls;

    this.selections = selections;
    this.dead = dead;
    this.deletions = deletions;
    this.audit = audit;
  }

  /** Jobs that die meanwhile are kept. One that is cut short can be repeated. */
  public BulkResult discard(Caller caller, BulkRequest request, @Nullable String key) {
    record Counted(Selection selection, long jobs) {}
    caller.requireSomewhere(Role.OPERATOR);
    request.checkConfirmed();
    Counted counted =
        selections.readDead(
            caller,
            request.filter(),
            request.selection(),
            (selection, filter, _) ->
                new Counted(
                    selection, dead.count(filter).stream().mapToLong(DeadJobs.Count::jobs).sum()));
    Selection selection = counted.selection();
    Long notApplicable = scans.notApplicable(selection);
    if (request.isDryRun()) {
      return new BulkResult(true, counted.jobs(), notApplicable, selection.encode());
    }
    long discarded =
        calls.inSteps(
            RepeatedCalls.key(caller, key, "dlq.discard", request),
            selection,
            () ->
                audit.record(
                    caller,
                    "dlq.discard",
                    Selections.onlyQueue(selection.resolve(caller).queues()),
                    null,
                    Map.of(
                        "filter", selections.shown(selection.filter()), "matched", counted.jobs())),
            (first, transaction) -> {
              JobFilter filter = first.resolve(caller);
              dead.forEachPage(
                  filter,
                  PAGE,
                  page ->
                      transaction.accept(
                          () -> deletions.discard(dead.lockUnchanged(filter, page))));
            });
    return new BulkResult(false, discarded, notApplicable, null);
  }
}
