package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.job.Filter;
import dev.reprise.api.job.JobReads;
import dev.reprise.api.job.JobView;
import dev.reprise.api.job.ListedJob;
import dev.reprise.store.Database;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.search.JobFilter;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  DlqReads(Database database, Selections selections, DeadJobs dead, JobReads reads) {
    this.database = database;
    this.selections = selections;
    this.dead = dead;
    this.reads = reads;
  }

  /** The latest death first. */
  public Page<ListedJob> list(Caller caller, Filter filter, Paging paging) {
    JobFilter resolved = selections.dead(caller, Role.VIEWER, filter);
    DeadJobs.Death after =
        paging.cursor() == null
            ? null
            : paging.key(pair(DeadJobs.Death::new), new DeadJobs.Death(0, 0));
    int limit = paging.size();
    return database.read(now -> {
      Page<Long> page =
          Page.of(
                  dead.latest(resolved, after, limit + 1),
                  limit,
                  death -> death.atMicros() + " " + death.serial())
              .map(DeadJobs.Death::serial);
      return new Page<>(reads.listed(caller, page.items(), now), page.next());
    });
  }

  /** The largest group first. */
  public Page<GroupView> groups(Caller caller, Filter filter, Paging paging) {
    JobFilter resolved = selections.dead(caller, Role.VIEWER, filter);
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

  /** The group that the filter names, while it has jobs that match. */
  public Optional<GroupView> group(Caller caller, Filter filter) {
    return filter.group() == null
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
