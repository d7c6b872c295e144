package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.job.Filter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.store.action.JobLocks;
import dev.reprise.store.action.JobSets;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.JobSearch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Cancels unfinished jobs in bulk. A filter's times are those of acceptance. */
@Component
public final class Cancellations {
  private static final List<String> UNFINISHED = List.of("waiting", "dispatched");
  private static final int PAGE = 2000;

  private final Database database;
  private final Selections selections;
  private final JobSearch search;
  private final Transitions transitions;
  private final Audit audit;
  private final RepeatedCalls calls;
  private final JobSets sets;
  private final JobLocks locks;
  private final JobActionLog actions;

  Cancellations(
      Database database,
      Selections selections,
      JobSearch search,
      Transitions transitions,
      Audit audit,
      RepeatedCalls calls,
      JobSets sets,
      JobLocks locks,
      JobActionLog actions) {
    this.actions = actions;
    this.locks = locks;
    this.sets = sets;
    this.calls = calls;
    this.database = database;
    this.selections = selections;
    this.search = search;
    this.transitions = transitions;
    this.audit = audit;
  }

  /** Jobs accepted meanwhile are left alone. One that is cut short can be repeated. */
  public BulkResult cancel(Caller caller, BulkRequest request, @Nullable String key) {
    Selection asked = asked(caller, request);
    JobFilter filter = asked.resolve(caller);
    if (filter.reason() != null
        || filter.cause() != null
        || (filter.state() != null && !UNFINISHED.contains(filter.state()))) {
      throw new InvalidFieldException(
          "filter",
          "only waiting and dispatched jobs can be cancelled; dead ones can be discarded");
    }
    var shown = selections.shown(asked.filter());
    request.checkConfirmed(shown.propertyNames());
    long[] serials = asked.set() == null ? database.read(_ -> matching(filter)) : stored(asked);
    Selection selection =
        asked.set() == null && (request.isDryRun() || key != null) ? store(asked, serials) : asked;
    if (request.isDryRun()) {
      return new BulkResult(
          true,
          asked.set() == null ? serials.length : countUnfinished(serials, filter),
          selection.encode());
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
                    Map.of("filter", shown)),
            (first, transaction) ->
                pages(first.equals(selection) ? serials : stored(first))
                    .forEach(page -> transaction.accept(() -> cancel(caller, page, filter))));
    return new BulkResult(false, cancelled, null);
  }

  private int cancel(Caller caller, List<Long> page, JobFilter filter) {
    List<Long> unfinished = locks.lockUnfinished(page, filter.queues());
    actions.append(unfinished, JobActionLog.Kind.CANCELLED, caller.name(), null);
    return transitions.cancel(unfinished);
  }

  private Selection asked(Caller caller, BulkRequest request) {
    List<String> queues = caller.scope(Role.OPERATOR, null);
    if (request.selection() == null) {
      return new Selection(
          requireNonNullElse(request.filter(), Filter.NONE), database.now(), queues, null, null);
    }
    Selection given = Selections.given(request.filter(), request.selection(), database.now());
    if (given.set() == null) {
      throw new InvalidFieldException(
          "selection", "is of dead jobs; this call takes unfinished ones");
    }
    return given;
  }

  /** Ascending. In one snapshot, no job can slip past by moving between the two states. */
  private long[] matching(JobFilter filter) {
    LongStream.Builder serials = LongStream.builder();
    for (String state : filter.state() == null ? UNFINISHED : List.of(filter.state())) {
      for (Long before = Long.MAX_VALUE; before != null; ) {
        JobSearch.Found page = search.find(filter.in(state), before, PAGE);
        page.serials().forEach(serials::add);
        before = page.next();
      }
    }
    return serials.build().sorted().toArray();
  }

  private long countUnfinished(long[] serials, JobFilter filter) {
    return pages(serials)
        .mapToLong(page -> database.write(_ -> locks.lockUnfinished(page, filter.queues())).size())
        .sum();
  }

  private Selection store(Selection asked, long[] serials) {
    String set =
        sets.save(serials)
            .orElseThrow(() ->
                new ResponseStatusException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "Too many large selections are stored; each expires after two days"));
    return new Selection(asked.filter(), asked.at(), asked.queues(), null, set);
  }

  private long[] stored(Selection selection) {
    return sets.find(requireNonNull(selection.set())).orElseThrow(Selection::expired);
  }

  private static Stream<List<Long>> pages(long[] serials) {
    return Arrays.stream(serials).boxed().gather(Gatherers.windowFixed(PAGE));
  }
}
