package dev.reprise.store.accept;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.store.ArrayStatement;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.HeaderBytes;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Origins;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/**
 * Tells new jobs from those whose id is taken, by a stored job or an earlier one in the batch. A
 * record that could not be understood holds its id only until one comes that can.
 */
@Component
public final class Duplicates {
  /** By this much a stored job's headers may be longer than those of its repeat. */
  private static final int TRACE_BYTES = 8 << 10;

  /**
   * A batch, sorted.
   *
   * @param fresh the jobs whose ids are free
   * @param conflicts the jobs whose ids are taken by another failure
   * @param repeats the jobs that have come before, by {@link FailureIdentity}
   * @param erased those of the repeats whose jobs were erased
   */
  public record Sorted(
      List<NewJob> fresh, List<NewJob> conflicts, List<NewJob> repeats, List<NewJob> erased) {}

  /**
   * Indexes into a list of names.
   *
   * @param taken those that stored jobs have
   * @param likeErased those that an erased job may have had
   */
  private record Known(Set<Integer> taken, Set<Integer> likeErased) {}

  private record Name(String queue, String id) {
    static Name of(NewJob job) {
      return new Name(job.lane().queue(), job.id());
    }
  }

  private final Sql sql;
  private final Jobs storedJobs;

  Duplicates(Database database, Jobs storedJobs) {
    sql = database.transactionalStatementsOf(Duplicates.class);
    this.storedJobs = storedJobs;
  }

  /** Store the fresh jobs in the same transaction. */
  public Sorted sort(List<NewJob> jobs) {
    Known known = known(jobs.stream().map(Name::of).toList());
    Set<Integer> erased = erased(jobs, known.likeErased());
    Set<Integer> taken = known.taken();
    taken.removeAll(erased);
    if (freeIds(taken.stream().map(jobs::get).filter(job -> !job.isUnread()).toList())) {
      return sort(jobs);
    }
    List<NewJob> conflicts = new ArrayList<>();
    List<NewJob> repeats = new ArrayList<>();
    List<NewJob> stored = new ArrayList<>();
    Map<Name, NewJob> fresh = LinkedHashMap.newLinkedHashMap(jobs.size());
    for (int i = 0; i < jobs.size(); i++) {
      NewJob job = jobs.get(i);
      if (erased.contains(i)) {
        repeats.add(job);
        continue;
      }
      if (taken.contains(i)) {
        stored.add(job);
        continue;
      }
      NewJob earlier = fresh.putIfAbsent(Name.of(job), job);
      if (earlier != null && earlier.isUnread() && !job.isUnread()) {
        // Removed first, so that an ordered job keeps its own place in the batch.
        conflicts.add(fresh.remove(Name.of(job)));
        fresh.put(Name.of(job), job);
      } else if (earlier != null) {
        (FailureIdentity.same(earlier, job) ? repeats : conflicts).add(job);
      }
    }
    compare(stored).forEach(each -> (each.getValue() ? repeats : conflicts).add(each.getKey()));
    return new Sorted(
        new ArrayList<>(fresh.values()),
        conflicts,
        repeats,
        erased.stream().map(jobs::get).collect(toCollection(ArrayList::new)));
  }

  /** As {@link #sort}, with each conflict among the fresh jobs: dead, under an id of its own. */
  public Sorted keepAll(List<NewJob> jobs) {
    Sorted sorted = sort(jobs);
    if (sorted.conflicts().isEmpty()) {
      return sorted;
    }
    List<NewJob> all = new ArrayList<>(sorted.fresh());
    sorted.conflicts().forEach(job -> all.add(setAside(job)));
    Sorted kept = keepAll(all);
    kept.repeats().addAll(sorted.repeats());
    kept.erased().addAll(sorted.erased());
    return kept;
  }

  /** A record that could not be understood stays dead for that reason, which says more. */
  private static NewJob setAside(NewJob job) {
    NewJob renamed = job.withId(FailureIdentity.otherId(job));
    if (job.isUnread()) {
      return renamed;
    }
    String message =
        "reprise-id: a job with other content or another origin already has the id '%s'; replay this one to run it too"
            .formatted(job.id());
    return renamed.dead(
        DeathReason.ID_CONFLICT, Failure.named(DeathReason.ID_CONFLICT.label(), message));
  }

  /** Renames the unread jobs that have these jobs' ids, and says whether there were any. */
  private boolean freeIds(List<NewJob> claimants) {
    List<Long> serials =
        names("lock-unread", claimants.stream().map(Name::of).distinct().toList())
            .query((row, _) -> row.getLong(1));
    // One at a time, since each may be large.
    for (long serial : serials) {
      Job job = requireNonNull(storedJobs.load(List.of(serial), Integer.MAX_VALUE).get(serial));
      // The id that its record would now be kept under, so that a second delivery is a repeat.
      String id = FailureIdentity.otherId(job.id(), job.lane(), requireNonNull(job.payload()), "");
      boolean free = known(List.of(new Name(job.lane().queue(), id))).taken().isEmpty();
      sql.named("rename")
          .param("serial", serial)
          .param("id", free ? id : FailureIdentity.withSuffix(job.id(), UUID.randomUUID()))
          .update();
    }
    return !serials.isEmpty();
  }

  /** Each job, and whether it repeats the stored one of its name. */
  private List<Map.Entry<NewJob, Boolean>> compare(List<NewJob> jobs) {
    RowMapper<Map.Entry<NewJob, Boolean>> verdict =
        (row, _) -> {
          NewJob job = jobs.get(row.getInt(1) - 1);
          return Map.entry(job, repeats(job, row));
        };
    return sql.batch("compare", jobs)
        .texts("queues", job -> job.lane().queue())
        .texts("ids", NewJob::id)
        .texts("types", job -> job.lane().type())
        .bytes("keys", job -> job.request().payload().key())
        .bytes("values", job -> job.request().payload().value())
        .bytes("headers", job -> HeaderBytes.encode(job.request().payload().headers()))
        .param("traceBytes", TRACE_BYTES)
        .query(verdict);
  }

  private static boolean repeats(NewJob job, ResultSet stored) throws SQLException {
    Payload payload = job.request().payload();
    byte[] otherHeaders = stored.getBytes(4);
    byte[] origin = stored.getBytes(5);
    return stored.getBoolean(2)
        && (stored.getBoolean(3)
            || (otherHeaders != null
                && FailureIdentity.same(payload.headers(), HeaderBytes.decode(otherHeaders))))
        && FailureIdentity.isFrom(job, origin == null ? null : Origins.fromJson(origin));
  }

  private Known known(List<Name> names) {
    record Found(int index, boolean taken, boolean likeErased) {}
    List<Found> found =
        names("known", names)
            .query((row, _) -> new Found(row.getInt(1) - 1, row.getBoolean(2), row.getBoolean(3)));
    return new Known(
        found.stream().filter(Found::taken).map(Found::index).collect(toCollection(HashSet::new)),
        found.stream()
            .filter(Found::likeErased)
            .map(Found::index)
            .collect(toCollection(HashSet::new)));
  }

  /** The indexes of the jobs that have the name, the key and the value of one that was erased. */
  private Set<Integer> erased(List<NewJob> jobs, Set<Integer> likeErased) {
    List<Integer> suspects =
        IntStream.range(0, jobs.size())
            .filter(i -> jobs.get(i).isUnread() || likeErased.contains(i))
            .boxed()
            .toList();
    return new HashSet<>(
        sql.batch("erased", suspects.stream().map(jobs::get).toList())
            .texts("queues", job -> job.lane().queue())
            .texts("ids", NewJob::id)
            .texts("otherIds", FailureIdentity::otherId)
            .bytes(
                "unreadHeaders",
                job ->
                    job.isUnread() ? HeaderBytes.encode(job.request().payload().headers()) : null)
            .bytes("keys", job -> job.request().payload().key())
            .bytes("values", job -> job.request().payload().value())
            .query((row, _) -> suspects.get(row.getInt(1) - 1)));
  }

  private ArrayStatement<Name> names(String statement, List<Name> names) {
    return sql.batch(statement, names).texts("queues", Name::queue).texts("ids", Name::id);
  }
}
