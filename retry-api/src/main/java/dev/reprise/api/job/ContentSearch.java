package dev.reprise.api.job;

import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.limit.ScanLimits;
import dev.reprise.content.ContentFilter;
import dev.reprise.content.Contents;
import dev.reprise.store.Database;
import dev.reprise.store.search.Payloads;
import dev.reprise.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Tests jobs against the parts of a filter that Postgres cannot: header, contains and where. */
@Component
public final class ContentSearch {
  /** Jobs to test at once: enough that the statements around them cost little. */
  public static final int BATCH = 2000;

  /** How long a page goes on testing jobs before it is returned short. */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  /**
   * What a batch of jobs gave.
   *
   * @param tested how many of them, from the first, were looked at
   */
  public record Tested(List<Long> matches, int tested, int notApplicable) {}

  /**
   * Jobs that match the rest of a filter.
   *
   * @param keys for each job, the key of a cursor just after it
   * @param scanned the jobs that were looked at to find them
   */
  public record Candidates(List<Long> serials, List<?> keys, int scanned, @Nullable String next) {}

  private final Database database;
  private final Payloads payloads;
  private final Contents contents;
  private final ScanLimits limits;

  ContentSearch(Database database, Payloads payloads, Contents contents, ScanLimits limits) {
    this.database = database;
    this.payloads = payloads;
    this.contents = contents;
    this.limits = limits;
  }

  /** Checks the filter's content fields. */
  public ContentFilter compile(Filter filter) {
    return contents.filter(filter.header(), filter.contains(), filter.where());
  }

  /**
   * A page of the candidates that match.
   *
   * @param total the most jobs that the whole list has to look at
   * @param source gives the {@link #BATCH} of candidates at a cursor
   */
  public Page<Long> page(
      Filter filter, Paging paging, long total, Function<Paging, Candidates> source) {
    ContentFilter content = compile(filter);
    return Page.fill(
        paging,
        PATIENCE,
        rest -> {
          Candidates batch = source.apply(rest);
          Tested found = test(content, batch.serials(), rest.size());
          int untested = batch.serials().size() - found.tested();
          return new Page<>(
              found.matches(),
              untested == 0 ? batch.next() : Paging.cursorOf(batch.keys().get(found.tested() - 1)),
              new Page.Progress(batch.scanned() - untested, found.notApplicable(), total));
        });
  }

  /** Tests the jobs in the order given, until {@code limit} of them have matched. */
  public Tested test(ContentFilter filter, List<Long> serials, int limit) {
    List<Long> matches = new ArrayList<>();
    int tested = 0;
    int notApplicable = 0;
    while (tested < serials.size() && matches.size() < limit) {
      List<Long> rest = serials.subList(tested, serials.size());
      Tested part = limits.inTurn(() -> testFirst(filter, rest, limit - matches.size()));
      matches.addAll(part.matches());
      tested += part.tested();
      notApplicable += part.notApplicable();
    }
    return new Tested(matches, tested, notApplicable);
  }

  /** Tests outside the transaction, because decoding may wait for the schema registry. */
  private Tested testFirst(ContentFilter filter, List<Long> serials, int limit) {
    Payloads.Part part = database.read(_ -> payloads.read(serials, filter.readsValue()));
    List<Long> matches = new ArrayList<>();
    int tested = 0;
    int notApplicable = 0;
    while (tested < part.covered() && matches.size() < limit) {
      Long serial = serials.get(tested++);
      Payload payload = part.payloads().get(serial);
      switch (payload == null ? ContentFilter.Result.NO_MATCH : filter.test(payload)) {
        case MATCH -> matches.add(serial);
        case NOT_APPLICABLE -> notApplicable++;
        case NO_MATCH -> {}
      }
    }
    return new Tested(matches, tested, notApplicable);
  }
}
