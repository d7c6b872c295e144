package dev.reprise.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.api.ApiTest;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class VersionsIT extends ApiTest {
  /** The change works with the present tag, and then no longer. */
  private static void assertGuarded(String read, String method, String path, String body) {
    String tag = get(read).headers().firstValue("ETag").orElseThrow();
    call(ADMIN, method, path, body, "If-Match", "\"other\"").expect(412);
    call(ADMIN, method, path, body, "If-Match", "\"other\", W/" + tag).expect(200);
    call(ADMIN, method, path, body, "If-Match", tag).expect(412);
  }

  @Test
  void aChangeForAnEarlierVersionIsRefused() {
    submitDead("dead", "E", "m");
    submit("{'id': 'waiting', 'notBefore': '1h'}");
    String replay =
        "/v1/dlq/replays/"
            + post("/v1/dlq/replays", "{'filter': {'queue': '" + queue + "'}}")
                .expect(201)
                .get("id");
    String policy = "/v1/policies/" + queue;
    call(ADMIN, "PUT", policy, "{}", "If-None-Match", "*").expect(201);
    call(ADMIN, "PUT", policy, "{'backoff': '2s'}", "If-None-Match", "*").expect(412);

    assertGuarded(policy, "PUT", policy, "{'backoff': '1s'}");
    assertGuarded("/v1/queues/" + queue, "PATCH", "/v1/queues/" + queue, "{'maxInFlight': 3}");
    assertGuarded(replay, "POST", replay + "/pause", null);
    assertGuarded(replay, "POST", replay + "/resume", null);
    assertGuarded(job("dead"), "POST", job("dead") + "/replay", null);
    assertGuarded(job("waiting"), "POST", job("waiting") + "/run-now", null);
    assertGuarded(job("waiting"), "POST", job("waiting") + "/cancel", null);
  }

  @Test
  void aPolicyStaysWhileAReplayUsesIt() {
    submitDead("dead", "E", "m");
    String policy = "/v1/policies/" + queue;
    call(ADMIN, "PUT", policy, "{}").expect(201);
    JsonNode replay =
        post("/v1/dlq/replays", "{'filter': {'queue': 'Q'}, 'policy': 'Q'}".replace("Q", queue))
            .expect(201);

    call(ADMIN, "DELETE", policy, null).expect(409);
    post("/v1/dlq/replays/" + replay.get("id") + "/cancel", null).expect(200);
    assertThat(call(ADMIN, "DELETE", policy, null).status()).isEqualTo(204);
  }
}
