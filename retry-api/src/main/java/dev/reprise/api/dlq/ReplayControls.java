package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.api.http.Versions;
import dev.reprise.store.Database;
import dev.reprise.store.replay.BulkReplay;
import dev.reprise.store.replay.BulkReplays;
import java.util.List;
import java.util.function.Consumer;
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
  public ReplayView pause(Caller caller, long id, @Nullable String ifMatch) {
    return change(
        caller,
        id,
        ifMatch,
        replay -> {
          if (!replay.state().equals("paused")) {
            record(caller, replay, "pause", null, bulk.pause(id));
          }
        });
  }

  /** Also changes the settings of a running replay. */
  public ReplayView resume(Caller caller, long id, ReplayPace pace, @Nullable String ifMatch) {
    return change(
        caller,
        id,
        ifMatch,
        replay -> {
          BulkReplay.Throttle throttle = pace.over(replay.throttle());
          if (!replay.state().equals("running") || !throttle.equals(replay.throttle())) {
            record(caller, replay, "resume", throttle, bulk.resume(id, throttle));
          }
        });
  }

  /** Changes the settings, and leaves a paused replay paused. */
  public ReplayView pace(Caller caller, long id, ReplayPace pace) {
    return change(
        caller,
        id,
        null,
        replay -> {
          BulkReplay.Throttle throttle = pace.over(replay.throttle());
          if (!throttle.equals(replay.throttle())) {
            record(caller, replay, "pace", throttle, bulk.pace(id, throttle));
          }
        });
  }

  /** The jobs already replayed carry on, and the rest stay dead. */
  public ReplayView cancel(Caller caller, long id, @Nullable String ifMatch) {
    return change(
        caller,
        id,
        ifMatch,
        replay -> {
          if (!replay.state().equals("cancelled")) {
            record(caller, replay, "cancel", null, bulk.cancel(id));
          }
        });
  }

  private ReplayView change(
      Caller caller, long id, @Nullable String ifMatch, Consumer<BulkReplay> change) {
    find(caller, Role.OPERATOR, id);
    return database.write(_ -> {
      BulkReplay replay = bulk.lock(id);
      Versions.require(ifMatch, ReplayView.of(replay, caller).version(), "The replay");
      change.accept(replay);
      return ReplayView.of(bulk.find(id).orElseThrow(), caller);
    });
  }

  private void record(
      Caller caller, BulkReplay replay, String verb, @Nullable Object detail, boolean changed) {
    if (!changed) {
      throw Problems.conflict("The replay has ended");
    }
    audit.record(
        caller,
        "replay." + verb,
        Selections.onlyQueue(replay.queues()),
        Long.toString(replay.id()),
        detail);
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
