package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNull;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.store.Database;
import dev.reprise.store.control.NamedPolicies;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.replay.BulkReplay;
import dev.reprise.store.replay.BulkReplays;
import dev.reprise.store.replay.Edit;
import dev.reprise.store.replay.FieldTrials;
import dev.reprise.store.replay.Replays;
import dev.reprise.store.replay.TopicReaders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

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
  private final RepeatedCalls calls;
  private final NamedPolicies policies;
  private final DlqReads reads;
  private final Scans scans;
  private final ReplayTrials trials;

  ReplayStarts(
      Database database,
      Selections selections,
      DeadJobs dead,
      TopicReaders readers,
      Replays replays,
      BulkReplays bulk,
      Audit audit,
      RepeatedCalls calls,
      NamedPolicies policies,
      DlqReads reads,
      Scans scans,
      ReplayTrials trials) {
    this.trials = trials;
    this.scans = scans;
    this.reads = reads;
    this.policies = policies;
    this.calls = calls;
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
    record Counted(
        Selection selection, Replays.@Nullable Trial trial, List<DeadJobs.Count> counts) {}
    Edit edit = request.edit().toEdit();
    replays.check(edit);
    Counted counted =
        selections.readDead(
            caller,
            request.filter(),
            request.selection(),
            (selection, filter, now) -> {
              // Refuses what a start would.
              order(caller, request, selection);
              return new Counted(
                  selection,
                  edit.fields() == null ? trials.onSample(caller, filter, edit, now) : null,
                  dead.count(filter));
            });
    FieldTrials.Report fields =
        edit.fields() == null
            ? null
            : trials.onAll(caller, counted.selection().resolve(caller), edit);
    return ReplayPreview.of(
        counted.selection(),
        scans.notApplicable(counted.selection()),
        fields == null ? requireNonNull(counted.trial()) : fields.summary(),
        fields,
        counted.counts(),
        readers);
  }

  /** Fixes the selection, which schedulers then work through. */
  public ReplayView start(Caller caller, ReplayRequest request, @Nullable String key) {
    Selection selection = selections.dead(caller, request.filter(), request.selection());
    BulkReplays.Order order = order(caller, request, selection);
    var call = RepeatedCalls.key(caller, key, "replay.start", request);
    Optional<GroupView> group = reads.group(caller, selection.encode());
    long id = database.write(_ -> calls.once(call, () -> start(caller, request, order, group)));
    return ReplayView.of(bulk.find(id).orElseThrow(), caller);
  }

  private long start(
      Caller caller, ReplayRequest request, BulkReplays.Order order, Optional<GroupView> group) {
    // Keeps the policy from being deleted before the replay can be seen to use it.
    Optional.ofNullable(order.edit().policyName()).ifPresent(policies::lock);
    replays.check(order.edit());
    BulkReplay replay = bulk.find(bulk.start(order)).orElseThrow();
    group.ifPresent(cause -> bulk.nameCause(replay.id(), cause.error(), cause.cause()));
    audit.record(
        caller,
        "replay.start",
        Selections.onlyQueue(replay.queues()),
        Long.toString(replay.id()),
        Map.of(
            "filter",
            JsonMapper.shared().readTree(order.shownFilter()),
            "matched",
            replay.counts().matched(),
            "edited",
            request.edit().parts(),
            "pace",
            order.throttle()));
    return replay.id();
  }

  private BulkReplays.Order order(Caller caller, ReplayRequest request, Selection selection) {
    return new BulkReplays.Order(
        caller.name(),
        selection.resolve(caller),
        selections.shown(selection.filter()).toString(),
        request.edit().toEdit(),
        request.throttle(),
        caller.scope(Role.OPERATOR, null));
  }
}
