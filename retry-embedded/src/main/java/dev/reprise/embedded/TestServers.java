package dev.reprise.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One Kafka broker and one Postgres server for all the tests of a JVM, each started at its first
 * use and removed at exit. Tests keep apart by database and by topic prefix.
 *
 * <p>System properties choose other servers: {@code servers.containers=true} for Docker, {@code
 * servers.kafka=HOST:PORT}, and {@code servers.postgres=JDBC_URL} with {@code
 * servers.postgres.user} and {@code servers.postgres.password}.
 */
public final class TestServers {
  private static final boolean CONTAINERS = Boolean.getBoolean("servers.containers");

  private TestServers() {}

  /** The broker's bootstrap servers. */
  public static String kafka() {
    return Kafka.BOOTSTRAP_SERVERS;
  }

  /** Creates an empty database. */
  public static Database newDatabase() {
    return Postgres.SERVER.createSibling(uniqueName());
  }

  /** A name that no other test uses, fit for a topic prefix, a queue, a group or a database. */
  public static String uniqueName() {
    return "t" + UUID.randomUUID().toString().substring(0, 8);
  }

  /** Spring properties for the broker and a unique {@code reprise.topic-prefix}; a mutable map. */
  public static Map<String, Object> kafkaProperties() {
    return new HashMap<>(
        Map.of("spring.kafka.bootstrap-servers", kafka(), "reprise.topic-prefix", uniqueName()));
  }

  /** {@link #kafkaProperties} plus those of a new database; a mutable map. */
  public static Map<String, Object> properties() {
    var database =
        CompletableFuture.supplyAsync(TestServers::newDatabase, Thread.ofPlatform()::start);
    Map<String, Object> properties = kafkaProperties();
    properties.putAll(database.join().springProperties());
    return properties;
  }

  private static final class Kafka {
    static final String BOOTSTRAP_SERVERS = start();

    private static String start() {
      String outside = System.getProperty("servers.kafka");
      if (outside != null) {
        return outside;
      }
      if (CONTAINERS) {
        return Containers.kafka();
      }
      Path folder = newFolder();
      // In its own process the broker cannot be upset by a test's class path, threads or exit. The
      // long session keeps it from being fenced when a busy machine stalls it.
      KafkaNode node =
          KafkaNode.single(folder, Ports.free()).with(Map.of("broker.session.timeout.ms", "60000"));
      JavaProcess broker = node.process().flags(JavaProcess.QUICK_START).start();
      removeAtExit(broker::kill, folder);
      broker.awaitOutput(EmbeddedKafka.READY);
      return node.bootstrapServers();
    }
  }

  private static final class Postgres {
    static final Database SERVER = start();

    private static Database start() {
      String outside = System.getProperty("servers.postgres");
      if (outside != null) {
        return new Database(
            outside,
            System.getProperty("servers.postgres.user", "postgres"),
            System.getProperty("servers.postgres.password", ""));
      }
      if (CONTAINERS) {
        return Containers.postgres();
      }
      Path folder = newFolder();
      // The data is thrown away, so flushing it would only slow the tests down.
      // Vacuum would visit each of their many databases every few seconds.
      var settings = Map.of("fsync", "off", "autovacuum_naptime", "10min");
      var postgres = EmbeddedPostgres.start(folder, Ports.free(), settings);
      removeAtExit(postgres::close, folder);
      return postgres.database();
    }
  }

  private static Path newFolder() {
    try {
      return Files.createTempDirectory("reprise-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void removeAtExit(Runnable stop, Path folder) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              stop.run();
              Folders.delete(folder);
            }));
  }
}
