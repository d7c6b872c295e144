package dev.reprise.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.api.ApiTest;
import dev.reprise.embedded.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HttpIT extends ApiTest {
  @Test
  void aBodyPastTheLimitIsRefusedBeforeItIsSent() throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(url("")).getPort())) {
      String head =
          "POST %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: 9000000\r\n\r\n"
              .formatted(jobs(), ADMIN);
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(head.getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void aValueAsLargeAsKafkaAllowsComesBackWhole() {
    String value = "x".repeat(1 << 20);

    assertThat(submit("{'value': '%s'}".formatted(value)).at("/value/text").asString())
        .isEqualTo(value);
  }

  @Test
  void anEmptyValueIsNotANullOne() {
    JsonNode job = submit("{'key': null, 'value': ''}");

    assertThat(job.get("key").isNull()).isTrue();
    assertThat(job.get("value").toString()).isEqualTo("{\"text\":\"\"}");
  }

  @Test
  void aWrongPathOrMethodGetsAProblem() {
    assertThat(get("/v1/nowhere").expect(404).get("title").asString()).isEqualTo("Not Found");
    assertThat(get("/v1/queues/q/jobs/a%0Ab").expect(400).get("title").asString())
        .isEqualTo("Bad Request");
    Reply wrong = call(ADMIN, "DELETE", "/v1/jobs", null);
    wrong.expect(405);
    assertThat(wrong.headers().firstValue("Allow")).hasValue("GET");
  }

  @Test
  void openApiDescribesTheCallsAsTheyAre() {
    JsonNode api = get("/v1/openapi.json").expect(200);

    assertThat(
            api.get("paths")
                .get("/v1/jobs")
                .at("/get/parameters")
                .valueStream()
                .map(p -> p.get("name").asString()))
        .contains("queue", "state", "limit", "cursor")
        .doesNotContain("caller");
    assertThat(api.at("/components/schemas/JobDetail/properties").propertyNames())
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(submit("{}").propertyNames().stream(), Stream.of("decoded", "decodedKey"))
                .toList());
    assertThat(api.at("/components/schemas/Decoded/properties/value").has("type")).isFalse();
    assertThat(api.at("/components/schemas/QueuePatch/properties").propertyNames())
        .contains("paused", "breaker");
  }

  @Test
  void callsGet503WhilePostgresIsAwayAndWorkAgainAfterwards() {
    String name = URI.create(POSTGRES.url().substring("jdbc:".length())).getPath().substring(1);
    var server = TestServers.newDatabase();
    server.execute("alter database %s allow_connections false".formatted(name));
    try {
      server.execute(
          "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '%s'"
              .formatted(name));

      // Side by side, since each waits for a connection.
      var page =
          java.net.http.HttpRequest.newBuilder(URI.create(url("/console")))
              .header("Cookie", "reprise-session=YQ==")
              .build();
      var console =
          HttpClient.newHttpClient().sendAsync(page, HttpResponse.BodyHandlers.ofString());
      Reply refused = post(jobs(), "{}");

      refused.expect(503);
      assertThat(refused.headers().firstValue("Retry-After")).isPresent();
      get("/actuator/health/readiness").expect(503);
      assertThat(console.join().statusCode()).isEqualTo(503);
      assertThat(console.join().body()).contains("<p>Postgres is not available");
    } finally {
      server.execute("alter database %s allow_connections true".formatted(name));
      // The pool checks a connection only once it has been idle for a while.
      bean(com.zaxxer.hikari.HikariDataSource.class).getHikariPoolMXBean().softEvictConnections();
    }
    await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> get("/v1/jobs").expect(200));
  }
}
