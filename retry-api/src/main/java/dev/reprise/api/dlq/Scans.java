package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.job.ContentSearch;
import dev.reprise.api.limit.ScanLimits;
import dev.reprise.content.ContentFilter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.action.StoredScans;
import dev.reprise.store.action.StoredScans.Scan;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.JobSearch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/**
 * Lists the jobs of a selection in Postgres, step by step. A scan runs only within calls, so any
 * copy of the API can go on with it, and one that nobody asks after has stopped.
 */
@Component
final class Scans {
  /** How long a call works on a scan before it reports progress. */
  private static final Duration STEP = Duration.ofSeconds(1);

  private final Database database;
  private final StoredScans stored;
  private final DeadJobs dead;
  private final JobSearch search;
  private final ContentSearch contents;
  private final ScanLimits limits;

  Scans(
      Database database,
      StoredScans stored,
      DeadJobs dead,
      JobSearch search,
      ContentSearch contents,
      ScanLimits limits) {
    this.database = database;
    this.stored = stored;
    this.dead = dead;
    this.search = search;
    this.contents = contents;
    this.limits = limits;
  }

  /** Refuses a scan whose selection is to be handed out while too many are stored. */
  void requireRoom() {
    if (stored.isFull()) {
      throw new ResponseStatusException(
          HttpStatus.TOO_MANY_REQUESTS,
          "Too many large selections are stored; each expires after two days");
    }
  }

  /** The selection with a scan that has not yet looked at any job. */
  Selection start(Caller caller, Selection selection) {
    JobFilter filter = selection.candidates(caller);
    var _ = contents.compile(selection.filter());
    return selection.withScan(stored.start(database.read(_ -> search.mostJobs(filter))).id());
  }

  /** Works for about a second. */
  Scan advance(Caller caller, Selection selection) {
    return run(caller, selection, after(STEP));
  }

  Scan finish(Caller caller, Selection selection) {
    return selection.filter().hasContent()
        ? limits.whole(() -> run(caller, selection, () -> false))
        : run(caller, selection, () -> false);
  }

  Scan find(Selection selection) {
    return stored.find(requireNonNull(selection.scan())).orElseThrow(Selection::expired);
  }

  /** Refuses a selection whose scan has more to find. */
  Scan finished(Selection selection) {
    Scan scan = find(selection);
    if (!scan.done()) {
      throw new InvalidFieldException(
          "selection", "is of a scan that is not done; go on with it at /v1/scans");
    }
    return scan;
  }

  /** The jobs that the filter could not be applied to; null unless it looks at their content. */
  @Nullable Long notApplicable(Selection selection) {
    return selection.filter().hasContent() ? find(selection).notApplicable() : null;
  }

  void forEachPage(Selection selection, Consumer<List<Long>> action) {
    stored.forEachPage(finished(selection), action);
  }

  long sum(Selection selection, ToLongFunction<List<Long>> ofPage) {
    var sum = new AtomicLong();
    forEachPage(selection, page -> sum.addAndGet(ofPage.applyAsLong(page)));
    return sum.get();
  }

  private Scan run(Caller caller, Selection selection, BooleanSupplier timeIsUp) {
    JobFilter filter = selection.candidates(caller);
    ContentFilter content =
        selection.filter().hasContent() ? contents.compile(selection.filter()) : null;
    Scan scan = find(selection);
    while (!scan.done()) {
      scan =
          stored
              .advance(scan, step(filter, content, scan.position(), timeIsUp))
              .orElseThrow(Selection::expired);
      if (timeIsUp.getAsBoolean()) {
        break;
      }
    }
    return scan;
  }

  /** Goes on until it has a page of matches. */
  private StoredScans.Step step(
      JobFilter filter,
      @Nullable ContentFilter content,
      @Nullable Long from,
      BooleanSupplier timeIsUp) {
    List<Long> matches = new ArrayList<>();
    long scanned = 0;
    long notApplicable = 0;
    Long position = from;
    do {
      JobSearch.Found batch = candidates(filter, position);
      if (content == null) {
        matches.addAll(batch.serials());
      } else {
        ContentSearch.Tested found = contents.test(content, batch.serials(), Integer.MAX_VALUE);
        matches.addAll(found.matches());
        notApplicable += found.notApplicable();
      }
      scanned += batch.scanned();
      position = batch.next();
    } while (position != null && matches.size() < ContentSearch.BATCH && !timeIsUp.getAsBoolean());
    return new StoredScans.Step(matches, scanned, notApplicable, position);
  }

  /**
   * Dead jobs come the first accepted first, as an export has them. The others come the last first,
   * which leaves out those that are accepted meanwhile.
   */
  private JobSearch.Found candidates(JobFilter filter, @Nullable Long position) {
    if (filter.snapshot() == null) {
      return database.read(_ ->
          search.find(filter, requireNonNullElse(position, Long.MAX_VALUE), ContentSearch.BATCH));
    }
    List<Long> page = dead.page(filter, requireNonNullElse(position, -1L), ContentSearch.BATCH);
    return new JobSearch.Found(
        page, page.size(), page.size() < ContentSearch.BATCH ? null : page.getLast());
  }

  private static BooleanSupplier after(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    return () -> System.nanoTime() - end >= 0;
  }
}
