package dev.reprise.api.limit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.reprise.api.ApiTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LimitsIT extends ApiTest {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** More than the sockets' buffers take. */
  private static final int LARGE = 7_000_000;

  private final List<Socket> stalled = new ArrayList<>();

  @AfterEach
  void hangUp() throws IOException {
    for (Socket socket : stalled) {
      socket.close();
    }
  }

  @Test
  void slowSearchesLeaveConnectionsForAllElseAndTheExcessIsRefused() throws SQLException {
    submit("{'id': 'j'}");
    List<Supplier<Reply>> kinds =
        List.of(
            () -> get("/v1/dlq/groups?message=timeout"),
            () -> get("/v1/dlq?message=timeout"),
            () -> get("/v1/jobs?state=dead"),
            () -> post("/v1/dlq/replays", "{'filter': {'message': 'x'}, 'dryRun': true}"),
            () -> post("/v1/dlq/discard", "{'filter': {'message': 'x'}, 'dryRun': true}"));
    List<CompletableFuture<Reply>> searches;
    try (var blocker = POSTGRES.connect()) {
      blocker.setAutoCommit(false);
      blocker.createStatement().execute("lock table reprise.dead");
      searches =
          IntStream.range(0, 30)
              .mapToObj(
                  n -> CompletableFuture.supplyAsync(kinds.get(n % 5), Thread::startVirtualThread))
              .toList();

      await().atMost(PATIENCE).until(() -> searches.stream().filter(s -> s.isDone()).count() >= 26);
      var pool = bean(HikariDataSource.class).getHikariPoolMXBean();
      await().atMost(PATIENCE).until(() -> pool.getActiveConnections() == 4);
      call(ADMIN, "PATCH", "/v1/queues/" + queue, "{'paused': true}").expect(200);
    }

    List<Reply> replies = searches.stream().map(CompletableFuture::join).toList();
    assertThat(replies).filteredOn(reply -> reply.status() == 200).hasSize(4);
    assertThat(replies)
        .filteredOn(reply -> reply.status() != 200)
        .allSatisfy(reply -> {
          assertThat(reply.expect(503).get("detail").asString()).contains("searches");
          assertThat(reply.headers().firstValue("Retry-After")).isPresent();
        });
  }

  @Test
  void stalledExportsAreFewAndHoldUpNoSearch() throws IOException {
    submitLarge();
    String export = "/v1/dlq/export?queue=" + queue;
    for (int i = 0; i < 4; i++) {
      assertThat(stall(export)).isEqualTo(200);
    }

    assertThat(get(export).expect(503).get("detail").asString()).contains("exports");
    assertThat(get("/v1/dlq?queue=" + queue).each("id")).containsExactly("large");

    hangUp();
    await().atMost(PATIENCE).until(() -> get(export).status() == 200);
  }

  @Test
  void largePayloadsTakeOnlyAShareOfTheHeapWhileSmallOnesPass() throws IOException {
    submitLarge();
    submit("{'id': 'small', 'value': 'v'}");
    long fitting = Runtime.getRuntime().maxMemory() / 16 / LARGE;
    for (int i = 0; i < fitting; i++) {
      assertThat(stall(job("large"))).isEqualTo(200);
    }

    assertThat(get(job("large")).expect(503).get("detail").asString()).contains("large payloads");
    post(jobs(), "{'id': 'more', 'value': '%s'}".formatted("x".repeat(LARGE))).expect(503);
    get(job("more")).expect(404);
    get(job("small")).expect(200);

    hangUp();
    await().atMost(PATIENCE).until(() -> get(job("large")).status() == 200);
  }

  private void submitLarge() {
    submit(
        "{'id': 'large', 'value': '%s', 'policy': {'maxAttempts': 1}}"
            .formatted("x".repeat(LARGE)));
  }

  /** Reads an answer's status, and no more. */
  private int stall(String path) throws IOException {
    var socket = new Socket();
    stalled.add(socket);
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout((int) PATIENCE.toMillis());
    socket.connect(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), URI.create(url("")).getPort()));
    String request =
        "GET %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n\r\n".formatted(path, ADMIN);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
  }
}
