package dev.reprise.bench.engine;

import static java.util.Objects.requireNonNull;

import dev.reprise.bench.Setup;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads and fills Reprise's tables from outside, on connections that are not Reprise's own. */
public final class RepriseTables {
  /** Jobs by state. */
  public record Counts(long unfinished, long succeeded, long dead) {}

  record History(long succeeded, long attempts) {}

  // Stored job n was accepted n milliseconds after this.
  private final Instant epoch = Instant.now().minus(Duration.ofDays(1));
  private final Sql sql;
  private final TransactionTemplate transaction;

  RepriseTables(Setup setup) {
    var pool = setup.pool();
    pool.setSchema("reprise");
    pool.setMaximumPoolSize(3);
    sql = new Sql(pool, RepriseTables.class);
    transaction = new TransactionTemplate(new JdbcTransactionManager(pool));
  }

  public Counts counts() {
    return sql.named("counts").query(Counts.class).single();
  }

  /** The size of all tables and indexes. */
  public long bytes() {
    return sql.named("bytes").query(Long.class).single();
  }

  /** When {@link StoringEngine#store} says that this job was accepted. */
  public Instant acceptanceOf(int job) {
    return epoch.plusMillis(job);
  }

  /** Makes all finished jobs older than the retention, unseen until the result is run. */
  Runnable prepareExpiry() {
    PlatformTransactionManager manager = requireNonNull(transaction.getTransactionManager());
    TransactionStatus open = manager.getTransaction(transaction);
    sql.named("age-finished").update();
    return () -> manager.commit(open);
  }

  int queuesWithWorkers() {
    return sql.named("queues-with-workers").query(Integer.class).single();
  }

  History historySince(long millis) {
    return sql.named("history").param("since", millis).query(History.class).single();
  }

  void store(int first, int count, RetryPolicy policy, Instant due) {
    Map<String, Object> parameters =
        Map.of(
            "epoch",
            epoch.toEpochMilli(),
            "first",
            first,
            "last",
            first + count - 1,
            "noise",
            Values.NOISE,
            "policy",
            policy.text().encode(),
            "due",
            due.toEpochMilli());
    Consumer<String> run = name -> sql.named(name).params(parameters).update();
    var jobs = CompletableFuture.runAsync(() -> run.accept("store-jobs"));
    run.accept("store-attempts");
    transaction.executeWithoutResult(status -> {
      run.accept("store-pending");
      jobs.join();
      run.accept("flush");
    });
  }
}
