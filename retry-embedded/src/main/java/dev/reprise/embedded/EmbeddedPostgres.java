package dev.reprise.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A durable Postgres 18 server in its own processes, on loopback, with a generated password. */
public final class EmbeddedPostgres implements AutoCloseable {
  /** The folder was made by another major version, and has been left as it was. */
  public static final class OtherVersionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private OtherVersionException(String message) {
      super(message);
    }
  }

  private static final String USER = "reprise";

  private static final Map<String, String> SETTINGS =
      Map.of(
          "listen_addresses", "127.0.0.1",
          "unix_socket_directories", "",
          "max_connections", "300",
          "shared_buffers", "512MB",
          // Every checkpoint makes the next write to each page a full-page image in the WAL.
          "max_wal_size", "4GB",
          "checkpoint_timeout", "15min",
          // Every job passes through the pending table, so its dead rows pile up within seconds.
          "autovacuum_naptime", "10s",
          "jit", "off",
          "log_checkpoints", "off",
          "shared_preload_libraries", "pg_stat_statements");

  private final Path data;
  private final Path log;
  private final Database database;

  private EmbeddedPostgres(Path folder, int port, String password) {
    this.data = folder.resolve("data");
    this.log = folder.resolve("server.log");
    this.database =
        new Database("jdbc:postgresql://127.0.0.1:" + port + "/postgres", USER, password);
  }

  public static EmbeddedPostgres start(Path folder, int port) {
    return start(folder, port, Map.of());
  }

  /**
   * Starts a server on {@code folder}, new or used before, and waits until it takes connections.
   * The caller must be the folder's only user: a server still running on it is taken for the orphan
   * of a killed JVM, and is stopped.
   *
   * @param settings server settings that replace or add to the defaults
   */
  public static EmbeddedPostgres start(Path folder, int port, Map<String, String> settings) {
    try {
      Path home = Files.createDirectories(folder).toRealPath();
      Path passwordFile = home.resolve("password");
      var postgres = new EmbeddedPostgres(home, port, Secrets.keptIn(passwordFile));
      if (!Files.exists(postgres.data)) {
        postgres.initialize(passwordFile);
      }
      postgres.requireOwnVersion();
      postgres.close();
      postgres.launch(port, settings);
      return postgres;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** The server's first database, as its superuser. */
  public Database database() {
    return database;
  }

  /** The postmaster followed by its children; empty if the server is not running. */
  public List<ProcessHandle> processes() {
    return postmaster().stream().flatMap(p -> Stream.concat(Stream.of(p), p.children())).toList();
  }

  /** Stops the server cleanly, if it is running. */
  @Override
  public void close() {
    try {
      if (postmaster().isPresent()) {
        PostgresBinaries.run("pg_ctl", "stop", "--pgdata=" + data, "--mode=fast", "--timeout=300");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private void requireOwnVersion() throws IOException {
    String stored = Files.readString(data.resolve("PG_VERSION")).strip();
    if (!PostgresBinaries.VERSION.startsWith(stored + ".")) {
      throw new OtherVersionException(
          "%s holds a Postgres %s cluster, which the embedded Postgres %s cannot open. Serve it with Postgres %2$s and set spring.datasource.url, or choose another folder."
              .formatted(data, stored, PostgresBinaries.VERSION));
    }
  }

  private void initialize(Path passwordFile) throws IOException {
    // Built aside, so that a kill half-way leaves nothing that looks like a database.
    Path draft = Files.createTempDirectory(data.getParent(), "initializing");
    PostgresBinaries.run(
        "initdb",
        "--pgdata=" + draft,
        "--username=" + USER,
        "--pwfile=" + passwordFile,
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8");
    Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
  }

  private void launch(int port, Map<String, String> overrides) throws IOException {
    Map<String, String> settings = new TreeMap<>(SETTINGS);
    settings.putAll(overrides);
    settings.put("port", Integer.toString(port));
    Files.write(
        data.resolve("postgresql.conf"),
        settings.entrySet().stream().map(s -> s.getKey() + " = '" + s.getValue() + "'").toList());
    // After a crash its number may belong to another program, and Postgres would not start.
    Files.deleteIfExists(pidFile());
    Files.deleteIfExists(log);
    try {
      // pg_ctl detaches the server from the terminal, so Ctrl-C stops its clients first.
      PostgresBinaries.run("pg_ctl", "start", "--pgdata=" + data, "--log=" + log, "--timeout=300");
    } catch (IOException e) {
      throw Files.exists(log) ? new IOException("Postgres failed: " + Files.readString(log), e) : e;
    }
  }

  private Optional<ProcessHandle> postmaster() {
    try (Stream<String> lines = Files.lines(pidFile())) {
      return lines
          .findFirst()
          .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
          .filter(p -> p.info().commandLine().orElse("").endsWith("/postgres -D " + data));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private Path pidFile() {
    return data.resolve("postmaster.pid");
  }
}
