package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.store.Database;
import dev.reprise.store.replay.BulkReplay;
import dev.reprise.store.replay.BulkReplays;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Follows and steers bulk replays. Doing so takes a role for every queue that a replay covers. */
@Component
public final class ReplayControls {
  private final Database database;
  private final BulkReplays bulk;
  private final Audit audit;

  ReplayControls(Database database, BulkReplays bulk, Audit audit) {
    this.database = database;
    this.bulk = bulk;
    this.audit = audit;
  }

  /** Newest first. */
  public Page<ReplayView> list(Caller caller, Paging paging) {
    List<String> queues = caller.scope(Role.VIEWER, null);
    int limit = paging.size();
    return Page.of(
            bulk.page(queues, caller.name(), paging.number(Long.MAX_VALUE), limit + 1),
            limit,
            BulkReplay::id)
        .map(replay -> ReplayView.of(replay, caller));
  }

  public ReplayView get(Caller caller, long id) {
    return ReplayView.of(find(caller, Role.VIEWER, id), caller);
  }

  /** Once this returns, no more jobs are replayed. */
  public ReplayView pause(Caller caller, long id) {
    return change(caller, find(caller, Role.OPERATOR, id), "pause", null, bulk::pause);
  }

  /** Also changes the settings of a running replay. */
  public ReplayView resume(Caller caller, long id, ReplayPace pace) {
    BulkReplay replay = find(caller, Role.OPERATOR, id);
    BulkReplay.Throttle throttle = pace.over(replay.throttle());
    return change(caller, replay, "resume", throttle, same -> bulk.resume(same, throttle));
  }

  /** The jobs already replayed carry on, and the rest stay dead. Safe to repeat. */
  public ReplayView cancel(Caller caller, long id) {
    BulkReplay replay = find(caller, Role.OPERATOR, id);
    return replay.state().equals("cancelled")
        ? ReplayView.of(replay, caller)
        : change(caller, replay, "cancel", null, bulk::cancel);
  }

  private ReplayView change(
      Caller caller,
      BulkReplay replay,
      String verb,
      @Nullable Object detail,
      LongPredicate change) {
    return database.write(now -> {
      if (!change.test(replay.id())) {
        throw Problems.conflict("The replay has ended");
      }
      audit.record(
          caller,
          "replay." + verb,
          Selections.onlyQueue(replay.queues()),
          Long.toString(replay.id()),
          detail);
      return ReplayView.of(bulk.find(replay.id()).orElseThrow(), caller);
    });
  }

  private BulkReplay find(Caller caller, Role role, long id) {
    List<String> visible = caller.scope(Role.VIEWER, null);
    caller.requireSomewhere(role);
    BulkReplay replay =
        bulk.find(id, visible, caller.name())
            .orElseThrow(() -> Problems.notFound("There is no replay " + id));
    replay.queues().forEach(queue -> caller.require(role, queue));
    return replay;
  }
}
