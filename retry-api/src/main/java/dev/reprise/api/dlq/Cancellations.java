package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.store.Database;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.store.action.JobLocks;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.search.JobFilter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Cancels unfinished jobs in bulk. A filter's times are those of acceptance. */
@Component
public final class Cancellations {
  private final Database database;
  private final Selections selections;
  private final Scans scans;
  private final Transitions transitions;
  private final Audit audit;
  private final RepeatedCalls calls;
  private final JobLocks locks;
  private final JobActionLog actions;

  Cancellations(
      Database database,
      Selections selections,
      Scans scans,
      Transitions transitions,
      Audit audit,
      RepeatedCalls calls,
      JobLocks locks,
      JobActionLog actions) {
    this.database = database;
    this.selections = selections;
    this.scans = scans;
    this.transitions = transitions;
    this.audit = audit;
    this.calls = calls;
    this.locks = locks;
    this.actions = actions;
  }

  /** Jobs accepted meanwhile are left alone. One that is cut short can be repeated. */
  public BulkResult cancel(Caller caller, BulkRequest request, @Nullable String key) {
    caller.requireSomewhere(Role.OPERATOR);
    request.checkConfirmed();
    Selection selection =
        selections.of(
            caller, Among.UNFINISHED, request.filter(), request.selection(), request.isDryRun());
    JobFilter filter = selection.resolve(caller);
    Long notApplicable = scans.notApplicable(selection);
    if (request.isDryRun()) {
      long matched =
          request.selection() == null
              ? scans.find(selection).matched()
              : scans.sum(
                  selection,
                  page -> database.write(_ -> locks.lockUnfinished(page, filter.queues())).size());
      return new BulkResult(true, matched, notApplicable, selection.encode());
    }
    long cancelled =
        calls.inSteps(
            RepeatedCalls.key(caller, key, "jobs.cancel", request),
            selection,
            () ->
                audit.record(
                    caller,
                    "jobs.cancel",
                    Selections.onlyQueue(filter.queues()),
                    null,
                    Map.of("filter", selections.shown(selection.filter()))),
            (first, transaction) ->
                scans.forEachPage(
                    first, page -> transaction.accept(() -> cancel(caller, page, filter))));
    return new BulkResult(false, cancelled, notApplicable, null);
  }

  private int cancel(Caller caller, List<Long> page, JobFilter filter) {
    List<Long> unfinished = locks.lockUnfinished(page, filter.queues());
    actions.append(unfinished, JobActionLog.Kind.CANCELLED, caller.name(), null);
    return transitions.cancel(unfinished);
  }
}
