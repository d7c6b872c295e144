package dev.reprise.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.TestServers;
import dev.reprise.standalone.StandaloneApplication;
import java.io.IOException;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/** Runs the examples' own scripts and settings against the whole service, and skips the waits. */
@Execution(ExecutionMode.CONCURRENT)
class ServiceExamplesIT {
  private static final String TOKEN = "a-token-for-the-examples-tests";
  private static final int PORT = Ports.free();
  private static final String URL = "http://127.0.0.1:" + PORT;
  private static final RestClient JOBS =
      RestClient.builder()
          .baseUrl(URL + "/v1/queues/")
          .defaultHeaders(headers -> headers.setBearerAuth(TOKEN))
          .build();

  private static LocalServer executions;
  private static ConfigurableApplicationContext service;

  @BeforeAll
  static void start() throws IOException {
    executions = ExecutionsApi.start(0);
    Map<String, Object> settings = TestServers.properties();
    settings.putAll(
        Map.of(
            "server.port",
            PORT,
            "server.shutdown",
            "immediate",
            "reprise.api.token",
            TOKEN,
            "spring.config.location",
            "file:evqueue/reprise.yml,file:valohai/reprise.yml",
            "examples",
            ".",
            "EXECUTIONS_URL",
            executions.uri().toString(),
            "VH_API_TOKEN",
            ExecutionsApi.TOKEN));
    service = StandaloneApplication.builder().sources(Tenacity.class).properties(settings).run();
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(() -> get("/actuator/health/readiness") != null);
  }

  @AfterAll
  static void stop() {
    service.close();
    executions.close();
  }

  @Test
  void evQueueFetchesInFiveRunsAndThenProcessesTheFile() throws Exception {
    script("evqueue/submit.sh", "orders.csv", "orders.csv");

    skipWait("orders.csv", 1, 10);
    skipWait("orders.csv", 2, 10);
    skipWait("orders.csv", 3, 60);
    skipWait("orders.csv", 4, 60);

    JsonNode fetched = awaitJob("default/jobs/orders.csv", "succeeded", 5);
    String next = "default/jobs/" + fetched.at("/following/id").asString();
    awaitJob(next, "succeeded", 1);
    assertThat(get(next + "/attempts").at("/items/0/result/text").asString().strip())
        .isEqualTo("3");
  }

  @Test
  void evQueueRetriesOnlyTheListedExitCode() throws Exception {
    script("evqueue/submit.sh", "typo", "typo");

    assertThat(awaitJob("default/jobs/typo", "dead", 1).path("reason").asString())
        .isEqualTo("not-retryable");
  }

  @Test
  void valohaiRestartsTheExecutionAndKeepsItsLink() throws Exception {
    script("valohai/restart.sh", "exec-1", "1");

    assertThat(get("default/jobs/exec-1").path("status").asString())
        .startsWith("Attempt 1 of 5 failed: connection refused. Next in ");
    skipWait("exec-1", 1, 30);
    skipWait("exec-1", 2, 30);

    awaitJob("default/jobs/exec-1", "succeeded", 3);
    assertThat(get("default/jobs/exec-1/attempts").at("/items/2/result/text").asString())
        .contains("/executions/2", "\"run\": 2");
  }

  @Test
  void valohaiDoesNotRestartTheFifthRun() throws Exception {
    script("valohai/restart.sh", "exec-5", "5");

    assertThat(awaitJob("default/jobs/exec-5", "dead", 5).path("reason").asString())
        .isEqualTo("exhausted");
  }

  @Test
  void tenacityRetriesInTheProcessThenHandsOffToABatchHandler() throws Exception {
    Reprise reprise = service.getBean(Reprise.class);
    List<String> out = new ArrayList<>();

    service.getBean(Tenacity.class).run(reprise, out::add);
    Stream.of(
            FailedJob.of("rows", "insert", "").id("bad"),
            FailedJob.of("rows", "insert", "x").id("good"))
        .map(job -> reprise.submit(job.attemptsMade(0)))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(out)
        .filteredOn(line -> !line.startsWith("load: "))
        .containsExactly(
            "The export is ready",
            "The table has 2500 rows",
            "Handed off after 3 attempts",
            "The table has 2501 rows");
    awaitJob("rows/jobs/bad", "dead", 1);
    awaitJob("rows/jobs/good", "succeeded", 1);
  }

  /** Checks the wait that follows an attempt, and runs the job now instead. */
  private static void skipWait(String id, int attemptsMade, int seconds) {
    String path = "default/jobs/" + id;
    JsonNode job = awaitJob(path, "waiting", attemptsMade);
    Instant due = Instant.parse(job.path("nextAttemptAt").asString());
    assertThat(due)
        .isBetween(
            Instant.parse(job.path("acceptedAt").asString()).plusSeconds(seconds - 1),
            Instant.now().plusSeconds(seconds + 1));
    JOBS.post().uri(path + "/run-now").retrieve().toBodilessEntity();
  }

  private static JsonNode awaitJob(String path, String state, int attempts) {
    return await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(
            () -> get(path),
            job ->
                job.path("state").asString().equals(state)
                    && job.path("attempts").asInt() == attempts);
  }

  private static JsonNode get(String path) {
    return JOBS.get().uri(path.startsWith("/") ? URL + path : path).retrieve().body(JsonNode.class);
  }

  private static void script(String... command) throws Exception {
    var builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(Map.of("REPRISE_URL", URL, "REPRISE_API_TOKEN", TOKEN));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
