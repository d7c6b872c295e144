package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.store.Database;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.replay.BulkReplay;
import dev.reprise.store.replay.BulkReplays;
import dev.reprise.store.replay.Edit;
import dev.reprise.store.replay.Replays;
import dev.reprise.store.replay.TopicReaders;
import dev.reprise.store.search.JobFilter;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Tries and starts bulk replays. Both check a request in the same way. */
@Component
public final class ReplayStarts {
  private final Database database;
  private final Selections selections;
  private final DeadJobs dead;
  private final TopicReaders readers;
  private final Replays replays;
  private final BulkReplays bulk;
  private final Audit audit;

  ReplayStarts(
      Database database,
      Selections selections,
      DeadJobs dead,
      TopicReaders readers,
      Replays replays,
      BulkReplays bulk,
      Audit audit) {
    this.database = database;
    this.selections = selections;
    this.dead = dead;
    this.readers = readers;
    this.replays = replays;
    this.bulk = bulk;
    this.audit = audit;
  }

  /** Changes no job. */
  public ReplayPreview preview(Caller caller, ReplayRequest request) {
    JobFilter filter = order(caller, request).filter();
    return ReplayPreview.of(database.read(now -> dead.count(filter)), readers);
  }

  /** Fixes the selection, which schedulers then work through. */
  public ReplayView start(Caller caller, ReplayRequest request) {
    BulkReplays.Order order = order(caller, request);
    return database.write(now -> {
      BulkReplay replay = bulk.find(bulk.start(order)).orElseThrow();
      audit.record(
          caller,
          "replay.start",
          Selections.onlyQueue(replay.queues()),
          Long.toString(replay.id()),
          Map.of(
              "filter",
              selections.shown(request.selection()),
              "matched",
              replay.counts().matched(),
              "edited",
              request.edit().parts(),
              "pace",
              order.throttle()));
      return ReplayView.of(replay, caller);
    });
  }

  private BulkReplays.Order order(Caller caller, ReplayRequest request) {
    JobFilter filter = selections.dead(caller, Role.OPERATOR, request.selection());
    Edit edit = request.edit().toEdit();
    replays.check(edit);
    return new BulkReplays.Order(
        caller.name(),
        filter,
        selections.shown(request.selection()).toString(),
        edit,
        request.throttle(),
        caller.scope(Role.OPERATOR, null));
  }
}
