package dev.reprise.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.EmbeddedPostgres;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.TestServers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

class ConnectionsIT {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Test
  void aCommitSurvivesACrashOnAServerThatWouldNotWaitForItsLog(@TempDir Path folder) {
    var lazy = Map.of("synchronous_commit", "off", "wal_writer_delay", "10s", "fsync", "off");
    try (var postgres = EmbeddedPostgres.start(folder, Ports.free(), lazy);
        var service =
            Stores.start(
                postgres.database(), "--spring.datasource.hikari.connection-init-sql=select 1")) {
      var jdbc = service.getBean(JdbcClient.class);
      postgres.database().execute("checkpoint");
      long backend = 0;
      for (int i = 0; i < 20; i++) {
        backend =
            jdbc.sql("insert into queue (name) values (?) returning pg_backend_pid()")
                .param("kept-" + i)
                .query(Long.class)
                .single();
      }

      ProcessHandle victim = ProcessHandle.of(backend).orElseThrow();
      List<ProcessHandle> before = postgres.processes();
      assertThat(before).contains(victim);
      victim.destroyForcibly();

      await().until(() -> before.stream().filter(ProcessHandle::isAlive).count() == 1);
      long kept =
          await()
              .atMost(PATIENCE)
              .ignoreExceptions()
              .until(
                  () ->
                      jdbc.sql("select count(*) from queue where name like 'kept-%'")
                          .query(Long.class)
                          .single(),
                  _ -> true);
      assertThat(kept).isEqualTo(20);
    }
  }

  @ParameterizedTest
  @CsvSource({"local, on", "remote_apply, remote_apply"})
  void commitsWaitForASynchronousStandbyAndAStricterSettingStays(String given, String used) {
    var postgres = TestServers.newDatabase();
    postgres.execute(
        "alter database %s set synchronous_commit = %s".formatted(postgres.name(), given));
    try (var service = Stores.start(postgres)) {
      var shown = service.getBean(JdbcClient.class).sql("show synchronous_commit");

      assertThat(shown.query(String.class).single()).isEqualTo(used);
    }
  }

  @Test
  void afterASwitchoverNoConnectionStaysOnTheServerThatOnlyReads() throws SQLException {
    var postgres = TestServers.newDatabase();
    var server = TestServers.newDatabase();
    String alter = "alter database " + postgres.name() + " set default_transaction_read_only = ";
    try (var service =
        Stores.start(
            postgres,
            "--spring.datasource.hikari.maximum-pool-size=4",
            "--spring.datasource.hikari.connection-timeout=2000")) {
      var health = service.getBean(StoreHealthIndicator.class);
      demoteOpenConnections(service);
      server.execute(alter + "on");

      assertThat(health.health().getStatus()).isEqualTo(Status.DOWN);
      assertThatThrownBy(() -> write(service, "refused"));
      assertThat(health.health().getStatus()).isEqualTo(Status.DOWN);

      server.execute(alter + "off");
      await().atMost(PATIENCE).until(() -> health.health().getStatus().equals(Status.UP));
      write(service, "first");

      // With no probe of health, one refused write is enough to replace them all.
      demoteOpenConnections(service);
      assertThatThrownBy(() -> write(service, "refused")).hasMessageContaining("read-only");
      for (int i = 0; i < 10; i++) {
        write(service, "after-" + i);
      }
    }
  }

  private static int write(ApplicationContext service, String queue) {
    var insert = service.getBean(JdbcClient.class).sql("insert into queue (name) values (?)");
    return service.getBean(Database.class).write(_ -> insert.param(queue).update());
  }

  /** A session keeps this setting for life, as it would keep its server. */
  private static void demoteOpenConnections(ApplicationContext service) throws SQLException {
    var pool = service.getBean(DataSource.class).unwrap(com.zaxxer.hikari.HikariDataSource.class);
    List<Connection> held = new ArrayList<>();
    // A full pool opens no other connection meanwhile.
    while (held.size() < pool.getMaximumPoolSize()) {
      held.add(pool.getConnection());
    }
    for (Connection connection : held) {
      try (connection) {
        connection.createStatement().execute("set default_transaction_read_only = on");
      }
    }
  }
}
