package dev.reprise.store.search;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Finds jobs, the last accepted first. An index gives candidates for the filter's term, id, key,
 * tag, queue, type, state and times; its other fields are tested on each candidate.
 */
@Component
public final class JobSearch {
  /** How long a page goes on testing candidates before it is returned short. */
  private static final Duration PATIENCE = Duration.ofMillis(8);

  private static final int CANDIDATES = 1000;

  /**
   * A page of serials.
   *
   * @param scanned the jobs that were looked at to find them
   * @param next the bound for the following page, or null if there are no more jobs
   */
  public record Found(List<Long> serials, int scanned, @Nullable Long next) {}

  private record Candidate(long serial, boolean cut) {}

  private final Sql sql;

  JobSearch(Database database) {
    sql = database.plannedStatementsOf(JobSearch.class);
  }

  /**
   * Up to {@code limit} jobs with serials below {@code before}. Where few candidates match, the
   * page may be short or empty although more follow.
   */
  public Found find(JobFilter filter, long before, int limit) {
    long patientUntil = System.nanoTime() + PATIENCE.toNanos();
    long low = filter.from() == null ? 0 : serialAt(filter.from());
    Long high = filter.to() == null ? before : Math.min(before, serialAt(filter.to()));
    boolean sifted = isSifted(filter);
    List<Long> serials = new ArrayList<>();
    int scanned = 0;
    do {
      Found round = candidates(filter, low, high, sifted ? CANDIDATES : limit + 2);
      serials.addAll(sifted ? matching(filter, round.serials()) : round.serials());
      if (serials.size() > limit) {
        long last = serials.get(limit - 1);
        return new Found(
            serials.subList(0, limit), scanned + round.serials().indexOf(last) + 1, last);
      }
      scanned += round.scanned();
      high = round.next();
    } while (high != null && (!sifted || System.nanoTime() - patientUntil < 0));
    return new Found(serials, scanned, high);
  }

  /** The jobs in the filter's queues, type and states, which its other fields can only narrow. */
  public long mostJobs(JobFilter filter) {
    return filter.bind(sql.named("most-jobs")).query(Long.class).single();
  }

  private static boolean isSifted(JobFilter filter) {
    return Stream.of(
            filter.term(),
            filter.id(),
            filter.tag(),
            filter.replay(),
            filter.reason(),
            filter.cause(),
            filter.error(),
            filter.message(),
            filter.key())
        .anyMatch(Objects::nonNull);
  }

  /** Merges the sources as far down as none of them is cut off. */
  private Found candidates(JobFilter filter, long low, long high, int most) {
    List<String> states = filter.states();
    List<Candidate> candidates =
        filter
            .bind(sql.named(source(filter)))
            .param("claimed", states.contains("dispatched") || states.contains("cancelled"))
            .param("low", low)
            .param("high", high)
            .param("most", most)
            .query((row, _) -> new Candidate(row.getLong(1), row.getBoolean(2)))
            .list();
    Long horizon =
        candidates.stream()
            .filter(Candidate::cut)
            .map(Candidate::serial)
            .max(Long::compare)
            .orElse(null);
    List<Long> serials =
        candidates.stream()
            .map(Candidate::serial)
            .filter(serial -> horizon == null || serial >= horizon)
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList();
    return new Found(serials, serials.size(), horizon);
  }

  private static String source(JobFilter filter) {
    if (filter.term() != null) {
      return "by-term";
    }
    if (filter.id() != null) {
      return "by-id";
    }
    if (filter.key() != null) {
      return "by-key";
    }
    if (filter.replay() != null) {
      return "by-replay";
    }
    if (filter.tag() != null) {
      return "by-tag";
    }
    return filter.queues() == null
            && filter.type() == null
            && filter.states().equals(JobFilter.STATES)
        ? "all"
        : "by-lane";
  }

  private List<Long> matching(JobFilter filter, List<Long> serials) {
    return filter
        .bind(sql.named("matching"))
        .param("serials", serials.toArray(Long[]::new))
        .query((row, _) -> row.getLong(1))
        .list();
  }

  private long serialAt(Instant time) {
    return sql.named("serial-at").param("at", time.toEpochMilli()).query(Long.class).single();
  }
}
