package dev.reprise.scheduler.runtime;

import dev.reprise.policy.Failure;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.transaction.TransactionException;

/** Tells a failure that a record may have caused from one that would meet any record. */
public final class RecordFaults {
  /** Postgres's classes for bad data, a broken constraint and a value past one of its limits. */
  private static final List<String> ABOUT_DATA = List.of("22", "23", "54");

  /** The last is what a lost lease throws, and a pool or a client that has been closed. */
  private static final List<Class<?>> ABOUT_SERVERS =
      List.of(
          DataAccessException.class,
          TransactionException.class,
          KafkaException.class,
          IllegalStateException.class);

  private RecordFaults() {}

  /**
   * Whatever else Postgres says, such as that it is full, read-only, busy or away, blames no
   * record. Nor does a duplicate key, which is a lost race with another writer.
   */
  public static boolean mayBeDueToRecord(Throwable error) {
    List<Throwable> causes = Failure.causes(error);
    for (Throwable cause : causes) {
      if (cause instanceof SQLException refusal) {
        return !(error instanceof DuplicateKeyException)
            && Stream.ofNullable(refusal.getSQLState())
                .anyMatch(state -> ABOUT_DATA.stream().anyMatch(state::startsWith));
      }
    }
    return causes.stream()
        .noneMatch(cause -> ABOUT_SERVERS.stream().anyMatch(kind -> kind.isInstance(cause)));
  }
}
