package dev.reprise.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.simple.JdbcClient;

@ExtendWith(OutputCaptureExtension.class)
class SchemaIT {
  /** Longer than each limit below. {@code -Dmigration=PT60S} also passes the real ones. */
  private static final Duration MIGRATION = Duration.parse(System.getProperty("migration", "PT2S"));

  @Test
  void aLongMigrationOutlastsEveryTimeLimitWhileTheServiceIsAliveAndSaysWhyItIsNotReady(
      CapturedOutput log) throws SQLException {
    var postgres = TestServers.newDatabase();
    Stores.start(postgres).close();
    try (var holder = postgres.connect()) {
      holder.createStatement().execute("select pg_advisory_lock(9001)");
      for (String limit : List.of("statement_timeout", "lock_timeout")) {
        postgres.execute("alter database %s set %s = '1500ms'".formatted(postgres.name(), limit));
      }
      try (var service =
          Stores.start(
              postgres,
              "--spring.flyway.locations=classpath:db/reprise,classpath:db/slow",
              "--spring.datasource.hikari.data-source-properties.socketTimeout=1",
              "--logging.level.dev.reprise=info")) {
        var health = service.getBean(StoreHealthIndicator.class);
        await()
            .during(MIGRATION)
            .atMost(MIGRATION.plusSeconds(30))
            .untilAsserted(() ->
                assertThat(health.health().getDetails().toString())
                    .contains("Migrating the database to version 9002"));

        holder.createStatement().execute("select pg_advisory_unlock(9001)");

        await().atMost(Duration.ofSeconds(30)).until(() -> isUp(health));
        var jdbc = service.getBean(JdbcClient.class);
        assertThat(jdbc.sql("select count(*) from migrated_slowly").query(Long.class).single())
            .isZero();
        assertThat(
                jdbc.sql("show idle_in_transaction_session_timeout").query(String.class).single())
            .isEqualTo("8s");
        assertThat(log)
            .contains("Migrating the database to version 9002 has taken")
            .contains("The database is at version 9002")
            .doesNotContain("fails");
      }
    }
  }

  @Test
  void aDatabaseThatCannotHoldAllTextIsRefused() {
    var server = TestServers.newDatabase();
    var latin = server.createSibling(TestServers.uniqueName(), "LATIN1");

    assertThatThrownBy(() -> Stores.start(latin, "--logging.level.root=off").close())
        .rootCause()
        .hasMessageContaining("encoding is LATIN1")
        .hasMessageContaining("UTF8");
  }

  private static boolean isUp(StoreHealthIndicator health) {
    return health.health().getStatus().equals(Status.UP);
  }
}
