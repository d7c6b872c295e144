package dev.reprise.standalone.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.Ports;
import dev.reprise.standalone.Product;
import dev.reprise.standalone.Rest;
import dev.reprise.standalone.Standalone;
import dev.reprise.worker.WorkerApplication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Runs a release itself, from the built checkout in {@code -Drelease}, and then this code on its
 * data folder. It leaves a snapshot for {@link UpgradeIT} in {@code target/snapshot.json}.
 */
@EnabledIfSystemProperty(named = "release", matches = ".+")
class LiveUpgradeIT {
  private static final String READY = "Reprise is ready";

  private final int httpPort = Ports.free();
  private final int kafkaPort = Ports.free();
  private final String kafka = "127.0.0.1:" + kafkaPort;
  private final Rest api = new Rest(httpPort, Product.TOKEN);

  @TempDir private Path folder;

  @Test
  void aReleasesDataFolderOpensWholeAndItsWorkersAndClientsKeepWorking() throws Exception {
    try (var endpoint = new Endpoint()) {
      var scenario = new Scenario(api, endpoint);
      JavaProcess before = released(standalone("before", endpoint), "retry-standalone").start();
      JavaProcess after = standalone("after", endpoint);
      try {
        before.awaitOutput(READY);
        JsonNode answers;
        try (Connection postgres = embeddedDatabase().connect()) {
          answers = scenario.arrange(kafka, postgres);
          new Snapshot(answers, StoredTables.read(postgres), StoredTopics.read(kafka))
              .save(Path.of("target", "snapshot.json"));
          before.kill();
        }
        endpoint.upgrade();

        after.start().awaitOutput(READY);
        scenario.verify(answers);
        releasedClientAndWorkerRunAJob(endpoint);
      } finally {
        List.of(before, after).stream().filter(JavaProcess::isAlive).forEach(JavaProcess::stop);
      }
    }
  }

  private void releasedClientAndWorkerRunAJob(Endpoint endpoint) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Submit.java"),
            """
            import dev.reprise.client.*;

            void main(String[] brokers) {
              try (Reprise reprise = Reprise.connect(brokers[0])) {
                var job = FailedJob.of("late", "default", "from the old client").id("old");
                reprise.submit(job.cause(new IOException("down")).notBefore(Duration.ZERO)).join();
              }
            }
            """);
    Map<String, Object> settings =
        Map.of(
            "server.address",
            "127.0.0.1",
            "server.port",
            0,
            "spring.kafka.bootstrap-servers",
            kafka,
            "reprise.worker.queues",
            "late",
            "reprise.worker.handlers.default.http.url",
            endpoint.url());
    var worker = JavaProcess.ofMain(WorkerApplication.class, log("worker")).properties(settings);
    var client = JavaProcess.ofSource(source, log("client")).arguments(kafka);
    try (var _ = released(worker.flags(JavaProcess.QUICK_START), "retry-worker").start()) {
      assertThat(released(client, "retry-core").start().awaitExit()).as(client.output()).isZero();

      api.awaitState("late", "old", "succeeded");
      assertThat(api.outcomes("late", "old")).containsExactly("failed", "succeeded");
      assertThat(endpoint.calls())
          .containsOnlyOnce(new Endpoint.Call("old", "from the old client"));
    }
  }

  private JavaProcess standalone(String name, Endpoint endpoint) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("reprise.yml"),
            "reprise.worker: {queues: %s, handlers.default.http.url: '%s'}"
                .formatted(Scenario.QUEUES, endpoint.url()));
    return JavaProcess.ofMain(Standalone.class, log(name))
        .flags(JavaProcess.QUICK_START)
        .environment("REPRISE_API_TOKEN", Product.TOKEN)
        .arguments("start")
        .properties(
            Map.of(
                "data", folder.resolve("data"),
                "config", config,
                "http-port", httpPort,
                "kafka-port", kafkaPort));
  }

  private static JavaProcess released(JavaProcess java, String module) throws IOException {
    Path built = Path.of(System.getProperty("release"), module, "target", "script");
    return java.environment(
        "CLASSPATH",
        built.resolve(module + ".jar") + ":" + Files.readString(built.resolve("classpath")));
  }

  private Database embeddedDatabase() throws IOException {
    Path postgres = folder.resolve("data/postgres");
    String port = Files.readAllLines(postgres.resolve("data/postmaster.pid")).get(3);
    return new Database(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres",
        "reprise",
        Files.readString(postgres.resolve("password")));
  }

  private static Path log(String name) {
    return Path.of("target", "live-upgrade", name + ".log");
  }
}
