package dev.reprise.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.reprise.wire.internal.Outage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationInfoService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.stereotype.Component;

/**
 * Creates or migrates the schema, and keeps trying while that fails. Start-up does not wait for an
 * upgrade or for an absent server: a service that did not answer its liveness probe would be killed
 * half-way through a long migration, again and again.
 */
@Component
public final class Schema implements FlywayMigrationStrategy, DisposableBean {
  private static final Logger LOG = LoggerFactory.getLogger(Schema.class);

  /** SQL_ASCII converts nothing, so it too holds any text. */
  private static final List<String> ENCODINGS = List.of("UTF8", "SQL_ASCII");

  private final HikariDataSource pool;
  private final Outage outage = new Outage("Migrating the database");
  private final CompletableFuture<@Nullable Void> startUp = new CompletableFuture<>();
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().name("schema-", 1).daemon().factory());
  private volatile @Nullable String problem;

  Schema(HikariDataSource pool) {
    this.pool = pool;
  }

  @Override
  public void migrate(Flyway flyway) {
    problem = "The schema is not in place; the log says why";
    threads.execute(() -> attempt(flyway));
    startUp.join();
  }

  /** Why the schema cannot be used yet. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  private void attempt(Flyway flyway) {
    try {
      requireEncoding();
      if (!flyway.validateWithResult().validationSuccessful) {
        apply(flyway);
      }
      problem = null;
      outage.succeeded();
      threads.shutdown();
    } catch (RuntimeException e) {
      if (!startUp.isDone() && e instanceof UnsuitableDatabaseException) {
        startUp.completeExceptionally(e);
      } else if (!threads.isShutdown()) {
        outage.failed(e);
        var _ = threads.schedule(() -> attempt(flyway), 1, TimeUnit.SECONDS);
      }
    } finally {
      startUp.complete(null);
    }
  }

  private void requireEncoding() {
    String encoding = new Sql(pool, Schema.class).named("encoding").query(String.class).single();
    if (!ENCODINGS.contains(encoding)) {
      throw new UnsuitableDatabaseException(
          "The database's encoding is %s, which cannot hold every id and error message. Use a database created with ENCODING 'UTF8'."
              .formatted(encoding));
    }
  }

  private void apply(Flyway flyway) {
    MigrationInfoService migrations = flyway.info();
    MigrationInfo present = migrations.current();
    String target = List.of(migrations.all()).getLast().getVersion().toString();
    String task = "Migrating the database to version " + target;
    if (present != null) {
      problem = task + "; the log says how it goes";
      startUp.complete(null);
    }
    long start = System.nanoTime();
    Future<?> reports =
        threads.scheduleAtFixedRate(
            () -> LOG.warn("{} has taken {} s so far", task, secondsSince(start)),
            present == null ? 10 : 1,
            10,
            TimeUnit.SECONDS);
    try (var connections = new MigrationConnections(pool)) {
      Flyway.configure()
          .configuration(flyway.getConfiguration())
          .dataSource(connections)
          .load()
          .migrate();
    } finally {
      reports.cancel(false);
    }
    LOG.info("The database is at version {}, after {} s", target, secondsSince(start));
  }

  private static long secondsSince(long nanos) {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - nanos);
  }

  @Override
  public void destroy() {
    threads.shutdownNow();
  }
}
