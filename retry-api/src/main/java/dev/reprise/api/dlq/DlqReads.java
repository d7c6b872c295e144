package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.job.ContentSearch;
import dev.reprise.api.job.Filter;
import dev.reprise.api.job.JobReads;
import dev.reprise.api.job.JobView;
import dev.reprise.api.job.ListedJob;
import dev.reprise.store.Database;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.JobSearch;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lists and groups dead jobs. A filter's times are those of death. */
@Component
public final class DlqReads {
  static final DeadJobs.Rank TOP = new DeadJobs.Rank(Long.MAX_VALUE, 0);

  /** The bound on digits keeps a time within what Postgres can hold. */
  private static final Pattern CURSOR = Pattern.compile("(\\d{1,17}) (-?\\d{1,19})");

  private final Database database;
  private final Selections selections;
  private final DeadJobs dead;
  private final JobReads reads;
  private final JobSearch search;
  private final ContentSearch contents;

  DlqReads(
      Database database,
      Selections selections,
      DeadJobs dead,
      JobReads reads,
      JobSearch search,
      ContentSearch contents) {
    this.database = database;
    this.selections = selections;
    this.dead = dead;
    this.reads = reads;
    this.search = search;
    this.contents = contents;
  }

  /** The latest death first. */
  public Page<ListedJob> list(Caller caller, Filter filter, Paging paging) {
    JobFilter resolved = resolve(caller, filter);
    if (filter.hasContent()) {
      Page<Long> page =
          contents.page(
              filter,
              paging,
              database.read(_ -> search.mostJobs(resolved)),
              rest -> candidates(resolved, rest));
      return database.read(now -> page.with(reads.listed(caller, page.items(), now)));
    }
    return database.read(now -> {
      Page<Long> page = deaths(resolved, paging, paging.size()).map(DeadJobs.Death::serial);
      return page.with(reads.listed(caller, page.items(), now));
    });
  }

  private ContentSearch.Candidates candidates(JobFilter filter, Paging paging) {
    Page<DeadJobs.Death> batch = database.read(_ -> deaths(filter, paging, ContentSearch.BATCH));
    return new ContentSearch.Candidates(
        batch.map(DeadJobs.Death::serial).items(),
        batch.map(DlqReads::key).items(),
        batch.items().size(),
        batch.next());
  }

  private Page<DeadJobs.Death> deaths(JobFilter filter, Paging paging, int limit) {
    DeadJobs.Death after =
        paging.cursor() == null
            ? null
            : paging.key(pair(DeadJobs.Death::new), new DeadJobs.Death(0, 0));
    return Page.of(dead.latest(filter, after, limit + 1), limit, DlqReads::key);
  }

  private static String key(DeadJobs.Death death) {
    return death.atMicros() + " " + death.serial();
  }

  private JobFilter resolve(Caller caller, Filter filter) {
    return Among.DEAD.narrow(filter.resolve(caller, Role.VIEWER, database.now()));
  }

  /** The largest group first, of a filter or of a selection. */
  public Page<GroupView> groups(
      Caller caller, Filter filter, @Nullable String selection, Paging paging) {
    return groups(
        caller,
        selection == null && !filter.hasContent()
            ? resolve(caller, filter)
            : selections.dead(caller, filter, selection).resolve(caller),
        paging);
  }

  private Page<GroupView> groups(Caller caller, JobFilter resolved, Paging paging) {
    DeadJobs.Rank after = paging.key(pair(DeadJobs.Rank::new), TOP);
    int limit = paging.size();
    return database.read(now -> {
      Page<DeadJobs.Group> page =
          Page.of(
              dead.groups(resolved, after, limit + 1),
              limit,
              group -> group.rank().jobs() + " " + group.rank().cause());
      Iterator<JobView> samples =
          reads.views(caller, page.map(DeadJobs.Group::sample).items(), now).iterator();
      return page.map(group -> GroupView.of(group, samples.next()));
    });
  }

  /** The group that a selection's filter names, while it has jobs that match. */
  public Optional<GroupView> group(Caller caller, String selection) {
    JobFilter filter = selections.dead(caller, null, selection).resolve(caller).within(null, null);
    return filter.cause() == null
        ? Optional.empty()
        : groups(caller, filter, new Paging(1, null)).items().stream().findFirst();
  }

  /** The latest few deaths of a dry run's selection. */
  public List<JobView> latest(Caller caller, String selection, int limit) {
    JobFilter filter = selections.dead(caller, null, selection).resolve(caller);
    return database.read(now ->
        reads.views(
            caller,
            dead.latest(filter, null, limit).stream().map(DeadJobs.Death::serial).toList(),
            now));
  }

  private static <K> Function<String, K> pair(BiFunction<Long, Long, K> key) {
    return text -> {
      Matcher numbers = CURSOR.matcher(text);
      if (!numbers.matches()) {
        throw new IllegalArgumentException();
      }
      return key.apply(Long.valueOf(numbers.group(1)), Long.valueOf(numbers.group(2)));
    };
  }
}
