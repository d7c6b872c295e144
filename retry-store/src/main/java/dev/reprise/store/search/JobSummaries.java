package dev.reprise.store.search;

import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.wire.internal.Origins;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads jobs as people see them. */
@Component
public final class JobSummaries {
  private final Sql sql;

  JobSummaries(Database database) {
    sql = database.plannedStatementsOf(JobSummaries.class);
  }

  public Optional<JobSummary> find(String queue, String id) {
    return serial(queue, id).flatMap(serial -> load(List.of(serial)).stream().findFirst());
  }

  /** Needs no transaction. */
  public Optional<Long> serial(String queue, String id) {
    return sql.named("serial").param("queue", queue).param("id", id).query(Long.class).optional();
  }

  /** Those of the jobs that exist, in the order given. */
  public List<JobSummary> load(List<Long> serials) {
    return sql.batch("load", serials)
        .longs("serials", serial -> serial)
        .query((row, _) -> read(row));
  }

  /** The keys of those jobs that have one of at most this length, by serial. */
  public Map<Long, byte[]> keys(List<Long> serials, int maxBytes) {
    return sql
        .batch("keys", serials)
        .longs("serials", serial -> serial)
        .param("maxBytes", maxBytes)
        .query((row, _) -> Map.entry(row.getLong(1), row.getBytes(2)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static JobSummary read(ResultSet row) throws SQLException {
    String policy = row.getString("policy");
    byte[] origin = row.getBytes("origin");
    String error = row.getString("error_name");
    return new JobSummary(
        row.getLong("serial"),
        row.getString("queue"),
        row.getString("id"),
        row.getString("type"),
        policy == null ? null : StoredPolicy.decode(policy),
        Jobs.list(row.getArray("tags")),
        Jobs.list(row.getArray("then_types")),
        row.getBoolean("ordered"),
        origin == null ? null : Origins.fromJson(origin),
        row.getInt("size"),
        Rows.instant(row, "accepted_at"),
        Rows.instantOrNull(row, "edited_at"),
        standing(row),
        error == null ? null : Failure.named(error, row.getString("error_message")),
        link(row.getString("before_queue"), row.getString("before_id")),
        link(row.getString("after_queue"), row.getString("after_id")));
  }

  private static JobSummary.Standing standing(ResultSet row) throws SQLException {
    return new JobSummary.Standing(
        row.getString("state"),
        row.getString("reason"),
        row.getObject("cause", Long.class),
        row.getInt("attempts"),
        row.getInt("attempts_before"),
        row.getString("hold"),
        Rows.instantOrNull(row, "due_at"),
        Rows.instantOrNull(row, "deadline"),
        Rows.instantOrNull(row, "ended_at"));
  }

  private static JobSummary.@Nullable Link link(@Nullable String queue, @Nullable String id) {
    return queue == null || id == null ? null : new JobSummary.Link(queue, id);
  }
}
