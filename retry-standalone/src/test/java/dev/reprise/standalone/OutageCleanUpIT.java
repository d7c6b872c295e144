package dev.reprise.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.TestServers;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.worker.RetryHandler;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** 200,000 jobs have died of three causes, and one of those has been mended. */
class OutageCleanUpIT {
  private static final int JOBS = 200_000;
  private static final int MENDED = JOBS / 5;

  /** How often each job has run, across restarts. */
  private static final AtomicIntegerArray RUNS = new AtomicIntegerArray(JOBS);

  static class Billing {
    @RetryHandler("charge")
    void charge(String order) {
      RUNS.incrementAndGet(Integer.parseInt(order));
    }
  }

  @Test
  void onlyTheMendedCauseIsReplayedThoughTheProductRestarts() {
    Map<String, Object> servers = TestServers.properties();
    String replay;
    try (Product product = Product.start(servers, Billing.class)) {
      submit(product.client());
      Rest rest = product.rest();
      await()
          .atMost(Rest.PATIENCE)
          .until(() -> groupSizes(rest), List.of(JOBS / 2, JOBS * 3 / 10, MENDED)::equals);
      JsonNode mended = rest.get("/v1/dlq/groups").at("/items/2");
      assertThat(mended.get("cause").asString()).isEqualTo("connect to … refused");
      String request =
          "{\"filter\": {\"group\": " + mended.get("id") + "}, \"ratePerSecond\": 1000";
      assertThat(
              rest.post("/v1/dlq/replays", request + ", \"dryRun\": true}").get("matched").asInt())
          .isEqualTo(MENDED);
      replay = "/v1/dlq/replays/" + rest.post("/v1/dlq/replays", request + "}").get("id");
      awaitCount(rest, replay, "succeeded", 1000);
    }
    int runBefore = IntStream.range(0, JOBS).map(RUNS::get).sum();
    assertThat(runBefore).isLessThan(MENDED);

    try (Product product = Product.start(servers, Billing.class)) {
      Rest rest = product.rest();
      awaitCount(rest, replay, "succeeded", runBefore + 1000);
      rest.post(replay + "/resume", "{\"ratePerSecond\": 100000}");
      JsonNode done = awaitCount(rest, replay, "succeeded", MENDED);
      assertThat(done.get("state").asString()).isEqualTo("completed");
      assertThat(
              Stream.of("replayed", "succeeded", "skipped", "diedAgain", "unfinished")
                  .map(field -> done.get(field).asInt()))
          .containsExactly(MENDED, MENDED, 0, 0, 0);
      assertThat(groupSizes(rest)).containsExactly(JOBS / 2, JOBS * 3 / 10);
      assertThat(rest.outcomes("default", "order-0")).containsExactly("failed", "succeeded");
    }
    assertThat(
            IntStream.range(0, JOBS)
                .filter(order -> (RUNS.get(order) > 0) != (order % 10 < 2))
                .limit(10))
        .as("mended orders that did not run, and others that did")
        .isEmpty();
  }

  private static void submit(Reprise client) {
    RetryPolicy once = RetryPolicy.builder().maxAttempts(1).build();
    CompletableFuture.allOf(
            IntStream.range(0, JOBS)
                .mapToObj(order ->
                    FailedJob.of("default", "charge", "" + order)
                        .id("order-" + order)
                        .policy(once)
                        .cause(failureOf(order)))
                .map(client::submit)
                .toArray(CompletableFuture[]::new))
        .join();
  }

  /** Two of the causes share a name, and differ only in their messages. */
  private static Failure failureOf(int order) {
    return switch (order % 10) {
      case 0, 1 ->
          Failure.named("IOException", "connect to 10.0.0." + order % 250 + ":443 refused");
      case 2, 3, 4 -> Failure.named("IOException", "no invoice " + new UUID(order, -order));
      default -> Failure.named("CardDeclined", "card of order " + order + " has expired");
    };
  }

  private static List<Integer> groupSizes(Rest rest) {
    return rest.each("/v1/dlq/groups", "count").stream().map(Integer::valueOf).toList();
  }

  private static JsonNode awaitCount(Rest rest, String replay, String field, int least) {
    return await()
        .atMost(Rest.PATIENCE)
        .until(() -> rest.get(replay), progress -> progress.get(field).asInt() >= least);
  }
}
