package dev.reprise.api.dlq;

import static dev.reprise.embedded.StandInRegistry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reprise.api.ApiTest;
import dev.reprise.store.replay.ReplaySteps;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Decoding, and replays that edit fields. The tests take a replay's steps themselves. */
class MendsIT extends ApiTest {
  private static final String UPPER = ", 'setFields': {'/status': 'value.status.upperAscii()'}";

  private int schema() {
    return REGISTRY.register(
        queue,
        "AVRO",
        """
        {"type": "record", "name": "Order", "fields": [{"name": "status", "type": "string"}]}\
        """);
  }

  /** Avro doubles a string's length, and puts it first. */
  private static byte[] avro(int schema, String status) {
    return framed(schema, ((char) (2 * status.length()) + status).getBytes(UTF_8));
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private void dead(String id, byte[] value) {
    submit(
        "{'id': '%s', 'value': {'base64': '%s'}, 'policy': {'maxAttempts': 1}}"
            .formatted(id, base64(value)));
  }

  private void dead(String id, String json) {
    dead(id, json.getBytes(UTF_8));
  }

  private Reply replay(String rest) {
    return post("/v1/dlq/replays", "{'filter': {'queue': '%s'}%s}".formatted(queue, rest));
  }

  private static JsonNode stepUntil(long id, Predicate<JsonNode> reached) {
    return await()
        .pollInterval(Duration.ofMillis(60))
        .until(
            () -> {
              bean(ReplaySteps.class).step(id, _ -> 100);
              return get("/v1/dlq/replays/" + id).expect(200);
            },
            reached);
  }

  private static JsonNode complete(long id) {
    return stepUntil(id, replay -> replay.get("state").asString().equals("completed"));
  }

  @Test
  void aJobIsDecodedForOperatorsAlone() {
    int schema = schema();
    submit(
        "{'id': 'a', 'key': {'base64': '%s'}, 'value': {'base64': '%s'}}"
            .formatted(base64(avro(9999, "k")), base64(avro(schema, "paid"))));

    JsonNode job = get(job("a")).expect(200);

    assertThat(job.get("decoded").toString())
        .isEqualTo(
            "{\"format\":\"avro\",\"schemaId\":" + schema + ",\"value\":{\"status\":\"paid\"}}");
    assertThat(job.at("/decodedKey/problem").asString()).contains("has no schema 9999");
    assertThat(job.at("/key/base64").asString()).isEqualTo(base64(avro(9999, "k")));
    assertThat(call(VIEWER, "GET", job("a"), null).body()).doesNotContain("decoded", "paid");
  }

  @Test
  void aDryRunTriesEveryJobAndTheReplayDoesAsItSaid() {
    int schema = schema();
    dead("json", "{\"status\": \"paid\", \"kg\": 1.50}");
    dead("avro", avro(schema, "paid"));
    dead("right", "{\"status\": \"PAID\"}");
    dead("text", "paid");
    // More than a dry run without an edit of fields would try.
    IntStream.range(0, 55).forEach(n -> dead("none" + n, "{}"));

    Reply dryRun = replay(UPPER + ", 'dryRun': true");

    JsonNode tried = dryRun.expect(200);
    assertThat(tried.get("wouldRefuse").asInt()).isEqualTo(56);
    assertThat(tried.get("unchanged").asInt()).isEqualTo(1);
    assertThat(tried.at("/refusals/0/count").asInt()).isEqualTo(55);
    assertThat(tried.get("refusals").findValuesAsString("reason"))
        .containsExactly(
            "setFields: /status: the expression reads 'status', which is missing",
            "value: it is not JSON");
    assertThat(tried.get("samples").findValuesAsString("id")).containsExactly("json", "avro");
    assertThat(dryRun.body())
        .contains(
            "\"before\":{\"status\":\"paid\",\"kg\":1.50},\"after\":{\"status\":\"PAID\",\"kg\":1.50}");
    assertThat(get(job("json")).json().get("editedAt").isNull()).isTrue();

    JsonNode replay = complete(replay(UPPER).expect(201).get("id").asLong());

    assertThat(replay.get("refused").asInt()).isEqualTo(56);
    assertThat(get(job("json")).json().at("/value/text").asString())
        .isEqualTo("{\"status\": \"PAID\", \"kg\": 1.50}");
    assertThat(get(job("avro")).json().at("/value/base64").asString())
        .isEqualTo(base64(avro(schema, "PAID")));
    assertThat(get(job("avro") + "/original").json().at("/decoded/value/status").asString())
        .isEqualTo("paid");
    assertThat(get(job("text")).json().get("state").asString()).isEqualTo("dead");
    get(job("text") + "/original").expect(404);
    assertThat(get("/v1/audit?queue=" + queue).body())
        .contains("fields")
        .doesNotContain("upperAscii");
  }

  @Test
  void aReplayWaitsOutAnOutageOfTheRegistry() {
    int schema = schema();
    dead("json", "{\"status\": \"paid\"}");
    long id;
    REGISTRY.setDown(true);
    try {
      dead("avro", avro(schema, "paid"));
      assertThat(get(job("avro")).json().at("/decoded/problem").asString()).contains("status 500");
      replay(UPPER + ", 'dryRun': true").expect(503);
      post(job("avro") + "/replay", "{'removeFields': ['/nope']}").expect(503);
      id = replay(UPPER).expect(201).get("id").asLong();

      JsonNode waiting = stepUntil(id, replay -> replay.hasNonNull("waitingFor"));

      assertThat(waiting.get("remaining").asInt()).isEqualTo(2);
    } finally {
      REGISTRY.setDown(false);
    }
    JsonNode done = complete(id);
    assertThat(done.get("replayed").asInt()).isEqualTo(2);
    assertThat(done.get("waitingFor").isNull()).isTrue();
  }

  @Test
  void aSchedulerThatKnowsNoEditsOfFieldsCannotStepSuchAReplay() {
    dead("a", "{}");
    long id = replay(UPPER).expect(201).get("id").asLong();

    assertThatThrownBy(() ->
            POSTGRES.execute("update reprise.replay set replayed = replayed + 1 where id = " + id))
        .hasMessageContaining("field_edits_need_a_newer_scheduler");
    post("/v1/dlq/replays/" + id + "/cancel", null).expect(200);
  }

  @Test
  void oneJobIsMendedOrLeftAsItWas() {
    dead("a", "{\"old\": 12.50}");
    String path = job("a") + "/replay";

    post(path, "{'setFields': {'/a': 'value.nope'}}").expectBadField("setFields");
    post(path, "{'setFields': {'/a': null}}").expectBadField("setFields");
    post(path, "{'setFields': {'/a': {'b': 1}}}").expect(400);
    post(path, "{'removeFields': ['old']}").expectBadField("removeFields");
    post(path, "{'removeFields': ['/old'], 'value': 'x'}").expectBadField("value");
    replay(", 'setFields': {'/a': '1 +'}").expectBadField("setFields");

    JsonNode job =
        post(path, "{'setFields': {'/z': 'value.old', '/a': 1}, 'removeFields': ['/old']}")
            .expect(200);
    assertThat(job.at("/value/text").asString()).isEqualTo("{\"z\":12.50,\"a\":1}");
  }
}
