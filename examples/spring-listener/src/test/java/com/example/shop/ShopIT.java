package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.Ports;
import dev.reprise.standalone.Standalone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/** The packaged application and the service, each in a process of its own. */
class ShopIT {
  private final int httpPort = Ports.free();
  private final int kafkaPort = Ports.free();
  private final String broker = "127.0.0.1:" + kafkaPort;
  private final RestClient api =
      RestClient.builder()
          .baseUrl("http://127.0.0.1:" + httpPort)
          .defaultHeaders(headers -> headers.setBearerAuth("a-token-for-the-example-test"))
          .build();

  @TempDir Path folder;

  @Test
  void anOrderFailsDiesAndIsReplayedWhileAuditSeesItOnce() throws IOException {
    Path outage = Files.createFile(folder.resolve("gateway-down"));
    JavaProcess reprise = startReprise();
    try (JavaProcess shop =
        JavaProcess.ofJar(Path.of("target/shop-1.jar"), Path.of("target/shop.log"))
            .flags(JavaProcess.QUICK_START)
            .properties(
                Map.of("spring.kafka.bootstrap-servers", broker, "shop.outage-file", outage))
            .start()
            .awaitOutput("Started ShopApplication")) {
      publish("{\"id\": 42, \"cents\": 1250}");

      JsonNode dead = awaitAnswer("/v1/dlq", list -> !list.path("items").isEmpty()).at("/items/0");
      assertThat(dead.path("attempts").asInt()).isEqualTo(3);
      assertThat(dead.at("/lastError/name").asString()).isEqualTo("java.net.ConnectException");
      assertThat(dead.at("/origin/group").asString()).isEqualTo("billing");

      Files.delete(outage);
      String job = "/v1/queues/billing/jobs/" + dead.path("id").asString();
      api.post().uri(job + "/replay").retrieve().toBodilessEntity();
      awaitAnswer(job, now -> now.path("state").asString().equals("succeeded"));

      // Audit reads in order, so by the next record it would have seen any repeat.
      publish("{\"id\": 43, \"cents\": 500}");
      shop.awaitOutput("Audited order 43");
      assertThat(shop.output())
          .containsOnlyOnce("Charged order 42")
          .containsOnlyOnce("Audited order 42")
          .doesNotContain("cannot be kept from creating topics");
    } finally {
      reprise.stop();
    }
  }

  private JavaProcess startReprise() {
    JavaProcess reprise =
        JavaProcess.ofMain(Standalone.class, Path.of("target/reprise.log"))
            .flags(JavaProcess.QUICK_START)
            .arguments(
                "start",
                "--config=src/test/resources/reprise.yml",
                "--data=" + folder.resolve("data"),
                "--http-port=" + httpPort,
                "--kafka-port=" + kafkaPort)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(reprise::stop));
    awaitAnswer("/actuator/health/readiness", health -> true);
    return reprise;
  }

  private void publish(String order) {
    Map<String, Object> settings = Map.of("bootstrap.servers", broker);
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("orders", order));
    }
  }

  private JsonNode awaitAnswer(String path, Predicate<JsonNode> condition) {
    return await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(() -> api.get().uri(path).retrieve().body(JsonNode.class), condition);
  }
}
