package dev.reprise.bench;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.EmbeddedKafka;
import dev.reprise.embedded.EmbeddedPostgres;
import dev.reprise.embedded.Folders;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.KafkaNode;
import dev.reprise.embedded.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The broker and the durable Postgres server that a workload's contenders share. */
final class Servers implements AutoCloseable {
  private final Path folder;
  private final KafkaNode node;
  private final JavaProcess broker;
  private final EmbeddedPostgres postgres;

  Servers(Path folder, Map<String, String> brokerSettings) {
    this.folder = folder;
    node =
        KafkaNode.single(folder.resolve("kafka"), Ports.free())
            .with(Map.of("broker.session.timeout.ms", "60000"))
            .with(brokerSettings);
    broker = node.process().flags(List.of("-Xms1g", "-Xmx1g")).start();
    postgres =
        EmbeddedPostgres.start(
            folder.resolve("postgres"), Ports.free(), Map.of("shared_buffers", "1GB"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    broker.awaitOutput(EmbeddedKafka.READY);
  }

  /** Writes out the page cache, or a round's commits wait for what was written before it. */
  static void flush() throws IOException {
    new ProcessBuilder("sync").inheritIO().start().onExit().join();
  }

  String kafka() {
    return node.bootstrapServers();
  }

  Database postgres() {
    return postgres.database();
  }

  ProcessHandle brokerProcess() {
    return broker.process().toHandle();
  }

  List<ProcessHandle> postgresProcesses() {
    return postgres.processes();
  }

  @Override
  public synchronized void close() {
    broker.close();
    postgres.close();
    Folders.delete(folder);
  }
}
