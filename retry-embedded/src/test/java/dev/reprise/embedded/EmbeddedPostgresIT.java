package dev.reprise.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresIT {
  private static Path folder;
  private static EmbeddedPostgres postgres;

  @BeforeAll
  static void start(@TempDir Path temporary) {
    folder = temporary.resolve("my data");
    postgres = EmbeddedPostgres.start(folder, Ports.free());
    postgres.database().execute("create table kept as select 'still here' as note");
  }

  @AfterAll
  static void stop() {
    postgres.close();
  }

  @Test
  void isDurableAndListensOnLoopbackOnly() throws Exception {
    assertThat(query("show server_version")).startsWith("18.");
    assertThat(query("show fsync")).isEqualTo("on");
    assertThat(query("show synchronous_commit")).isEqualTo("on");
    assertThat(query("show listen_addresses")).isEqualTo("127.0.0.1");
  }

  @Test
  void needsThePasswordThatOnlyItsOwnerCanRead() throws Exception {
    Database real = postgres.database();
    assertThatThrownBy(() -> new Database(real.url(), real.user(), "guess").connect())
        .hasMessageContaining("password authentication failed");
    assertThat(Files.getPosixFilePermissions(folder.resolve("password")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void replacesTheServerThatAKilledJvmLeftRunning() throws Exception {
    ProcessHandle orphan = postgres.processes().get(0);
    postgres = EmbeddedPostgres.start(folder, Ports.free());
    assertThat(postgres.processes()).isNotEmpty().doesNotContain(orphan);
    assertThat(query("select note from kept")).isEqualTo("still here");
  }

  @Test
  void recoversFromAKillEvenIfAnotherProgramNowHasItsProcessId() throws Exception {
    List<ProcessHandle> processes = postgres.processes();
    processes.forEach(ProcessHandle::destroyForcibly);
    await().until(() -> processes.stream().allMatch(p -> p.info().command().isEmpty()));
    Process bystander = new ProcessBuilder("sleep", "120").start();
    try {
      Files.writeString(folder.resolve("data/postmaster.pid"), bystander.pid() + "\n");
      postgres = EmbeddedPostgres.start(folder, Ports.free());
      assertThat(query("select note from kept")).isEqualTo("still here");
      assertThat(bystander.isAlive()).isTrue();
    } finally {
      bystander.destroy();
    }
  }

  @Test
  void aFolderOfAnotherMajorVersionIsRefusedAndLeftAlone(@TempDir Path other) throws Exception {
    Path data = Files.createDirectory(other.resolve("data"));
    Files.writeString(data.resolve("PG_VERSION"), "19\n");
    Path settings = Files.writeString(data.resolve("postgresql.conf"), "theirs");

    assertThatThrownBy(() -> EmbeddedPostgres.start(other, Ports.free()))
        .hasMessageContaining("holds a Postgres 19 cluster");
    assertThat(settings).hasContent("theirs");
  }

  private static String query(String sql) throws SQLException {
    try (var connection = postgres.database().connect();
        var rows = connection.createStatement().executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
