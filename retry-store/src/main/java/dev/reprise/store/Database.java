package dev.reprise.store;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/** Transactions and statements. */
@Component
public final class Database {
  private static final int TRIES = 5;
  private static final TransactionDefinition OF_ITS_OWN =
      new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

  private static final ScopedValue<Instant> WRITE = ScopedValue.newInstance();
  private static final ScopedValue<Instant> READ = ScopedValue.newInstance();

  private final DataSource connections;
  private final PlatformTransactionManager transactions;
  private final Sql sql;

  Database(DataSource connections, PlatformTransactionManager manager) {
    this.connections = connections;
    transactions = manager;
    sql = statementsOf(Database.class);
  }

  public Sql statementsOf(Class<?> owner) {
    return new Sql(connections, owner);
  }

  /** Statements that are part of a larger change. Each refuses to run outside {@link #write}. */
  public Sql transactionalStatementsOf(Class<?> owner) {
    return new Sql(connections, owner, Database::requireWrite);
  }

  /** Queries that rely on a transaction's planner settings. Each refuses to run outside one. */
  public Sql plannedStatementsOf(Class<?> owner) {
    return new Sql(connections, owner, Database::requireTransaction);
  }

  private static void requireTransaction() {
    if (!READ.isBound() && !WRITE.isBound()) {
      throw new IllegalStateException("This query is only quick within Database.read or write");
    }
  }

  private static void requireWrite() {
    if (!WRITE.isBound()) {
      throw new IllegalStateException("This change is only safe within Database.write");
    }
  }

  /**
   * Runs the work in a transaction of its own, and again if it loses a race with another: a
   * deadlock, a duplicate key or a stale read. The work is given the database's time.
   *
   * <p>The planner is set for batches. A statement should find its rows by {@code serial =
   * any(:serials)} on each large table that it touches, and is then joined by hash.
   */
  public <T> T write(Function<Instant, T> work) {
    for (int tries = 1; ; tries++) {
      try {
        return inTransaction(() -> {
          Instant now = time("begin");
          return ScopedValue.where(WRITE, now).call(() -> work.apply(now));
        });
      } catch (ConcurrencyFailureException | DuplicateKeyException e) {
        if (tries == TRIES) {
          throw e;
        }
      }
    }
  }

  /**
   * Runs the work in one snapshot, and gives it the database's time. The planner is set for
   * look-ups: each statement walks an index and probes the other tables row by row.
   */
  public <T> T read(Function<Instant, T> work) {
    return inTransaction(() -> {
      sql.named("snapshot").update();
      Instant now = time("begin-read");
      return ScopedValue.where(READ, now).call(() -> work.apply(now));
    });
  }

  public Instant now() {
    return time("now");
  }

  /**
   * A lost connection fails the rollback too. A TransactionTemplate would throw that in place of
   * the cause, and log the cause with its whole stack, once for every transaction that was open.
   */
  private <T> T inTransaction(Supplier<T> work) {
    TransactionStatus transaction = transactions.getTransaction(OF_ITS_OWN);
    T result;
    try {
      result = work.get();
    } catch (RuntimeException | Error e) {
      try {
        transactions.rollback(transaction);
      } catch (RuntimeException lost) {
        e.addSuppressed(lost);
      }
      throw e;
    }
    transactions.commit(transaction);
    return result;
  }

  private Instant time(String statement) {
    return sql.named(statement)
        .query((row, _) -> row.getObject(1, OffsetDateTime.class))
        .single()
        .toInstant();
  }
}
