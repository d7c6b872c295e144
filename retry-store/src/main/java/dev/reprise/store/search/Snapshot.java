package dev.reprise.store.search;

import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Which transactions had committed at a moment, and so which deaths a reader then saw.
 *
 * @param nextXid no transaction from this one on had ended
 * @param running the earlier ones that had not, as an SQL array
 */
public record Snapshot(Instant takenAt, String nextXid, String running) {
  public Snapshot {
    if (!nextXid.matches("\\d{1,10}") || !running.matches("\\{(\\d{1,10}(,\\d{1,10})*+)?}")) {
      throw new IllegalArgumentException("Not a snapshot");
    }
  }

  /** Gives the statement the arguments of the SQL function {@code death_in_snapshot}. */
  public static JdbcClient.StatementSpec bind(
      JdbcClient.StatementSpec statement, @Nullable Snapshot snapshot) {
    return statement
        .param("takenAt", snapshot == null ? null : snapshot.takenAt.atOffset(ZoneOffset.UTC))
        .param("nextXid", snapshot == null ? null : snapshot.nextXid)
        .param("running", snapshot == null ? null : snapshot.running);
  }
}
