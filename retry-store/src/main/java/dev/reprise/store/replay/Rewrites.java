package dev.reprise.store.replay;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.HeaderBytes;
import dev.reprise.store.job.History;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.store.replay.Reviser.Revision;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Origins;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores edited jobs, and keeps each as it was accepted. */
@Component
public final class Rewrites {
  /**
   * A job before its first edit.
   *
   * @param policy null for a record that could not be understood
   */
  public record Original(
      Instant editedAt, String type, @Nullable StoredPolicy policy, Payload payload) {}

  private final Sql sql;
  private final History history;

  Rewrites(Database database, History history) {
    sql = database.statementsOf(Rewrites.class);
    this.history = history;
  }

  /** Empty if the job was never edited. */
  public Optional<Original> original(long serial) {
    return sql.named("original")
        .param("serial", serial)
        .query((row, _) -> {
          String policy = row.getString(3);
          List<Header> headers = HeaderBytes.decode(row.getBytes(6));
          return new Original(
              Instant.ofEpochMilli(row.getLong(1)),
              row.getString(2),
              policy == null ? null : StoredPolicy.decode(policy),
              new Payload(row.getBytes(4), row.getBytes(5), headers));
        })
        .optional();
  }

  /** Gives the revisions that were stored: all but those whose new name is taken. */
  List<Revision> store(
      List<Revision> revisions, Instant now, Consumer<InvalidFieldException> refused) {
    List<Revision> free = withFreeNames(revisions, refused);
    List<Job> jobs = free.stream().map(Revision::job).toList();
    sql.batch("keep-original", jobs).longs("serials", Job::serial).update();
    sql.batch("rewrite", jobs)
        .longs("serials", Job::serial)
        .ints("lanes", job -> job.lane().id())
        .texts("queues", job -> job.lane().queue())
        .texts("ids", Job::id)
        .texts("policies", job -> requireNonNull(job.policy()).text())
        .texts("tags", job -> String.join(",", job.tags()))
        .texts("then", job -> String.join(",", job.then()))
        .flags("ordered", Job::ordered)
        .bytes("origins", job -> job.origin() == null ? null : Origins.toJson(job.origin()))
        .ints("sizes", job -> payload(job).size())
        .bytes("headers", job -> HeaderBytes.encode(payload(job).headers()))
        .bytes("values", job -> payload(job).value())
        .update();
    history.append(
        free.stream().map(Revision::firstAttempt).filter(Objects::nonNull).toList(), now);
    return free;
  }

  private List<Revision> withFreeNames(
      List<Revision> revisions, Consumer<InvalidFieldException> refused) {
    Set<List<String>> taken =
        new HashSet<>(
            sql.batch("taken", revisions.stream().filter(Revision::renamed).toList())
                .texts("queues", revision -> revision.job().lane().queue())
                .texts("ids", revision -> revision.job().id())
                .query((row, _) -> List.of(row.getString(1), row.getString(2))));
    List<Revision> free = new ArrayList<>();
    for (Revision revision : revisions) {
      Job job = revision.job();
      if (!revision.renamed() || taken.add(List.of(job.lane().queue(), job.id()))) {
        free.add(revision);
      } else {
        refused.accept(
            new InvalidFieldException(
                "headers",
                "reprise-id: the queue '%s' already has a job '%s'; set another id"
                    .formatted(job.lane().queue(), job.id())));
      }
    }
    return free;
  }

  private static Payload payload(Job job) {
    return requireNonNull(job.payload());
  }
}
