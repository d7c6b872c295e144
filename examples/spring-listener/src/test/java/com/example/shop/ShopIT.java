package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged application and the service, each in a process of its own. */
class ShopIT {
  private static final String LAUNCHER = System.getProperty("launcher", "../../reprise");
  private static final Path SHOP_LOG = Path.of("target/shop.log");
  // The launcher may have to build first.
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final List<Process> started = new ArrayList<>();
  private final HttpClient http = HttpClient.newHttpClient();
  private int httpPort;
  private String broker;

  @TempDir Path folder;

  @AfterEach
  void stop() throws InterruptedException {
    for (Process process : started.reversed()) {
      process.destroy();
      process.waitFor();
    }
  }

  @Test
  void anOrderFailsDiesAndIsReplayedWhileAuditSeesItOnce() throws Exception {
    Path outage = Files.createFile(folder.resolve("gateway-down"));
    startReprise();
    start(
        SHOP_LOG,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-jar",
        "target/shop-1.jar",
        "--spring.kafka.bootstrap-servers=" + broker,
        "--shop.outage-file=" + outage);
    awaitLine("Started ShopApplication");
    publish("{\"id\": 42, \"cents\": 1250}");

    JsonNode dead = awaitAnswer("/v1/dlq", list -> !list.path("items").isEmpty()).at("/items/0");
    assertThat(dead.path("attempts").asInt()).isEqualTo(3);
    assertThat(dead.at("/lastError/name").asString()).isEqualTo("java.net.ConnectException");
    assertThat(dead.at("/origin/group").asString()).isEqualTo("billing");

    Files.delete(outage);
    String job = "/v1/queues/billing/jobs/" + dead.path("id").asString();
    call("POST", job + "/replay");
    awaitAnswer(job, now -> now.path("state").asString().equals("succeeded"));

    // Audit reads in order, so by the next record it would have seen any repeat.
    publish("{\"id\": 43, \"cents\": 500}");
    awaitLine("Audited order 43");
    assertThat(Files.readString(SHOP_LOG))
        .containsOnlyOnce("Charged order 42")
        .containsOnlyOnce("Audited order 42")
        .doesNotContain("cannot be kept from creating topics");
  }

  private void startReprise() throws IOException {
    int kafkaPort;
    try (var one = new ServerSocket(0);
        var another = new ServerSocket(0)) {
      httpPort = one.getLocalPort();
      kafkaPort = another.getLocalPort();
    }
    broker = "127.0.0.1:" + kafkaPort;
    start(
        Path.of("target/reprise.log"),
        LAUNCHER,
        "start",
        "--config=src/test/resources/reprise.yml",
        "--data=" + folder.resolve("data"),
        "--http-port=" + httpPort,
        "--kafka-port=" + kafkaPort);
    awaitAnswer("/actuator/health/readiness", _ -> true);
  }

  private void start(Path log, String... command) throws IOException {
    started.add(
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start());
  }

  private void publish(String order) {
    Map<String, Object> settings = Map.of("bootstrap.servers", broker);
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("orders", order));
    }
  }

  private void awaitLine(String text) {
    await()
        .atMost(PATIENCE)
        .failFast(this::hasStopped)
        .until(() -> Files.readString(SHOP_LOG).contains(text));
  }

  private JsonNode awaitAnswer(String path, Predicate<JsonNode> condition) {
    return await()
        .atMost(PATIENCE)
        .failFast(this::hasStopped)
        .ignoreExceptions()
        .until(() -> call("GET", path), condition);
  }

  private boolean hasStopped() {
    return !started.stream().allMatch(Process::isAlive);
  }

  private JsonNode call(String method, String path) throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + httpPort + path))
            .header("Authorization", "Bearer a-token-for-the-example-test")
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    var response = http.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JsonMapper.shared().readTree(response.body());
  }
}
