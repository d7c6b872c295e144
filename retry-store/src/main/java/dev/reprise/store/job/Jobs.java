package dev.reprise.store.job;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Origins;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads what a job was accepted with. */
@Component
public final class Jobs {
  private final Sql sql;
  private final Lanes lanes;

  Jobs(Database database, Lanes lanes) {
    sql = database.statementsOf(Jobs.class);
    this.lanes = lanes;
  }

  /** The jobs by serial, each with its payload if that has at most {@code maxPayload} bytes. */
  public Map<Long, Job> load(List<Long> serials, int maxPayload) {
    return sql
        .batch("load", serials)
        .longs("serials", serial -> serial)
        .param("maxPayload", maxPayload)
        .query((row, _) -> read(row))
        .stream()
        .collect(Collectors.toMap(Job::serial, job -> job));
  }

  /** Joins each job's progress to the rest of it. */
  public List<LiveJob> complete(List<Progress> pending, int maxPayload) {
    Map<Long, Job> jobs = load(pending.stream().map(Progress::serial).toList(), maxPayload);
    return pending.stream().map(p -> new LiveJob(requireNonNull(jobs.get(p.serial())), p)).toList();
  }

  private Job read(ResultSet row) throws SQLException {
    String policy = row.getString(4);
    byte[] origin = row.getBytes(8);
    return new Job(
        row.getLong(1),
        lanes.get(row.getInt(2)),
        row.getString(3),
        policy == null ? null : StoredPolicy.decode(policy),
        list(row.getArray(5)),
        list(row.getArray(6)),
        row.getBoolean(7),
        origin == null ? null : Origins.fromJson(origin),
        row.getBoolean(9)
            ? new Payload(row.getBytes(10), row.getBytes(11), HeaderBytes.decode(row.getBytes(12)))
            : null);
  }

  /** A column of type {@code text[]}, where null stands for none. */
  public static List<String> list(java.sql.@Nullable Array texts) throws SQLException {
    return texts == null ? List.of() : List.of((String[]) texts.getArray());
  }
}
