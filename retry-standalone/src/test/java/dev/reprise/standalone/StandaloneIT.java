package dev.reprise.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.Programs;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.RetryPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./reprise demo} as a process of its own, with its own embedded servers. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StandaloneIT {
  private static final int HTTP_PORT = Ports.free();
  private static final int KAFKA_PORT = Ports.free();

  @TempDir private static Path home;
  private static Path data;
  private static JavaProcess demo;
  private static Rest api;

  @BeforeAll
  static void start() throws IOException {
    data = home.resolve(".reprise");
    demo = command("demo", data, HTTP_PORT, KAFKA_PORT).start().awaitOutput(Welcome.READY);
    api = new Rest(HTTP_PORT, Files.readString(data.resolve("token")));
  }

  @AfterAll
  static void stopsItsServersWithIt() {
    demo.stop();
    assertThat(data.resolve("postgres/data/postmaster.pid")).doesNotExist();
  }

  @Test
  @Order(1)
  void theLinesInTheReadmeWorkAsPasted() throws Exception {
    assumeTrue(
        Programs.find("kcat").isPresent() && Programs.find("curl").isPresent(),
        "needs kcat and curl");

    pasteFromReadme("reprise-id=order-42-paid");
    api.awaitState("default", "order-42-paid", "succeeded");
    assertThat(pasteFromReadme("order-42-paid/attempts")).contains("http-503", "succeeded");
    assertThat(api.outcomes("default", "order-42-paid"))
        .containsExactly("failed", "failed", "failed", "succeeded");

    pasteFromReadme("reprise-id=order-43-paid");
    api.awaitState("default", "order-43-paid", "dead");
    assertThat(pasteFromReadme("/v1/dlq")).contains("order-43-paid", "exhausted");
    pasteFromReadme("order-43-paid/replay");
    api.awaitState("default", "order-43-paid", "succeeded");
    assertThat(api.outcomes("default", "order-43-paid"))
        .containsExactly("failed", "failed", "failed", "succeeded");
  }

  @Test
  @Order(2)
  void someSampleJobsRecoverAndSomeDie() {
    for (String state : List.of("succeeded", "dead")) {
      await()
          .atMost(Rest.PATIENCE)
          .until(() -> !api.each("/v1/jobs?tag=demo&state=" + state, "id").isEmpty());
    }
  }

  @Test
  @Order(3)
  void aSecondCopyOrABusyPortGetsOneLine() {
    JavaProcess second = command("start", data, Ports.free(), Ports.free()).start();
    JavaProcess busy = command("start", home.resolve("other"), Ports.free(), KAFKA_PORT).start();
    assertThat(List.of(second.awaitExit(), busy.awaitExit())).containsOnly(1);
    assertThat(second.output()).hasLineCount(1).contains("another copy is running on " + data);
    assertThat(busy.output()).hasLineCount(1).contains("port " + KAFKA_PORT, "--kafka-port");
  }

  @Test
  @Order(4)
  void jobsAndTheTokenSurviveKillMinusNine() {
    api.post(
        "/v1/queues/default/jobs",
        """
        {"id": "stored", "type": "webhook", "policy": {"backoff": "1h"}}\
        """);
    try (Reprise producer = Reprise.connect("127.0.0.1:" + KAFKA_PORT)) {
      producer
          .submit(
              FailedJob.of("default", "webhook", "")
                  .id("acknowledged")
                  .policy(
                      RetryPolicy.builder()
                          .backoff(Backoff.fixed(Duration.ofMillis(100)))
                          .maxAttempts(10)
                          .build()))
          .join();
    }
    demo.kill();
    demo.start().awaitOutput(Welcome.READY);

    api.awaitState("default", "stored", "waiting");
    api.awaitState("default", "acknowledged", "succeeded");
  }

  private static JavaProcess command(String name, Path folder, int httpPort, int kafkaPort) {
    return JavaProcess.ofMain(Standalone.class, Path.of("target", name + "-" + httpPort + ".log"))
        .flags(JavaProcess.QUICK_START)
        .arguments(
            name, "--data=" + folder, "--http-port=" + httpPort, "--kafka-port=" + kafkaPort);
  }

  /** Runs the README's command that holds this text, changing only the ports. */
  private static String pasteFromReadme(String text) throws Exception {
    String line =
        Files.readString(Path.of("..", "README.md"))
            .replace("\\\n", "")
            .lines()
            .filter(candidate -> candidate.matches("(echo|curl) .*") && candidate.contains(text))
            .findFirst()
            .orElseThrow();
    Process shell =
        shell(line.replace(":8080", ":" + HTTP_PORT).replace(":9092", ":" + KAFKA_PORT));
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
    return output;
  }

  private static Process shell(String line) throws IOException {
    return new ProcessBuilder("sh", "-c", line)
        .directory(home.toFile())
        .redirectErrorStream(true)
        .start();
  }
}
