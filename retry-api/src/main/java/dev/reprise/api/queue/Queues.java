package dev.reprise.api.queue;

import static java.util.stream.Collectors.groupingBy;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.api.http.Versions;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.control.Activity;
import dev.reprise.store.control.Controls;
import dev.reprise.store.control.NamedPolicies;
import dev.reprise.store.control.QueueControls;
import dev.reprise.store.control.QueueReports;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.internal.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads queues and changes their controls. Schedulers enforce those. */
@Component
public final class Queues {
  private static final int ERROR_SAMPLE = 1000;
  private static final int TOP_ERRORS = 5;

  private final Database database;
  private final QueueReports reports;
  private final QueueControls controls;
  private final NamedPolicies policies;
  private final Lanes lanes;
  private final Audit audit;

  Queues(
      Database database,
      QueueReports reports,
      QueueControls controls,
      NamedPolicies policies,
      Lanes lanes,
      Audit audit) {
    this.database = database;
    this.reports = reports;
    this.controls = controls;
    this.policies = policies;
    this.lanes = lanes;
    this.audit = audit;
  }

  /** The caller's queues, by name. */
  public Page<QueueView> list(Caller caller, Paging paging) {
    return page(
        caller.scope(Role.VIEWER, null), false, paging.key(Names::queue, ""), paging.size());
  }

  public QueueView get(Caller caller, String queue) {
    String name = caller.require(Role.VIEWER, queue);
    return page(List.of(name), true, "", 1).items().stream()
        .findFirst()
        .orElseThrow(() -> missing(name));
  }

  /** For an admin, also creates the queue, so that it can be set up before its first job. */
  public QueueView change(Caller caller, String queue, QueuePatch patch, @Nullable String ifMatch) {
    String name =
        caller.require(patch.given().containsKey("policy") ? Role.ADMIN : Role.OPERATOR, queue);
    if (ifMatch == null && caller.may(Role.ADMIN, name)) {
      requirePolicy(patch);
      lanes.openQueue(name);
    }
    database.write(now -> {
      requirePolicy(patch);
      if (!controls.change(
          name,
          was -> {
            Versions.require(ifMatch, was, "The queue");
            Controls after = patch.applyTo(was);
            if (!after.equals(was)) {
              audit.record(caller, "queue.change", name, name, patch.given());
            }
            return after;
          })) {
        throw missing(name);
      }
      return name;
    });
    return get(caller, name);
  }

  /** What happened in each of the queues, in so many steps of a chart. */
  public Map<String, List<Activity>> activity(
      Caller caller, List<String> queues, Instant from, Duration step, int steps) {
    List<String> names = queues.stream().map(queue -> caller.require(Role.VIEWER, queue)).toList();
    return database.read(now -> reports.activity(names, from, step, steps));
  }

  /** What the queue's newest waiting jobs last failed with, the commonest first. */
  public List<QueueReports.RetryError> retryErrors(Caller caller, String queue) {
    String name = caller.require(Role.VIEWER, queue);
    return database.read(_ -> reports.retryErrors(name, ERROR_SAMPLE, TOP_ERRORS)).stream()
        .map(each ->
            caller.seesContent(name)
                ? each
                : new QueueReports.RetryError(each.type(), each.error(), null, each.jobs()))
        .toList();
  }

  private void requirePolicy(QueuePatch patch) {
    if (patch.given().get("policy") instanceof String policy && !policies.lock(policy)) {
      throw InvalidFieldException.of("policy", policy, "is not a named policy; create it first");
    }
  }

  private Page<QueueView> page(
      @Nullable List<String> scope, boolean unlisted, String after, int limit) {
    return database.read(now -> {
      var page =
          Page.of(
              reports.page(scope, unlisted, after, limit + 1), limit, QueueReports.Report::name);
      Map<String, List<QueueReports.LaneReport>> byQueue =
          reports.lanes(page.map(QueueReports.Report::name).items()).stream()
              .collect(groupingBy(QueueReports.LaneReport::queue));
      return page.map(
          queue -> QueueView.of(queue, byQueue.getOrDefault(queue.name(), List.of()), now));
    });
  }

  private static RuntimeException missing(String queue) {
    return Problems.notFound("There is no queue '" + queue + "'");
  }
}
