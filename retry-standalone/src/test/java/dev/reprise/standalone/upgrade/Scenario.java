package dev.reprise.standalone.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.http.HttpMethod.PATCH;
import static org.springframework.http.HttpMethod.PUT;

import dev.reprise.standalone.Rest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Jobs in every state: how a release is brought to hold them, and what must become of each after an
 * upgrade. A change to what is stored adds its case to both halves.
 *
 * <p>Whatever the passing of time would start is kept in the paused queue {@code held}.
 */
final class Scenario {
  static final List<String> QUEUES = List.of("default", "held");

  /** The answers that an upgrade must leave as they were. */
  private static final List<String> UNCHANGED =
      List.of(
          "/v1/policies",
          "/v1/audit",
          "/v1/dlq/groups?queue=default",
          "/v1/jobs?tag=kept",
          Rest.job("default", "done"),
          Rest.job("default", "done") + "/attempts",
          Rest.job("default", "dead"),
          Rest.job("default", "dead") + "/attempts",
          Rest.job("default", "edited"),
          Rest.job("default", "edited") + "/original",
          Rest.job("default", "invalid"),
          Rest.job("default", "cancelled"),
          Rest.job("held", "waiting"),
          Rest.job("held", "line-2"));

  private static final List<String> LINE = List.of("line-1", "line-2", "line-3");
  private static final List<String> BULK =
      IntStream.range(0, 5).mapToObj(n -> "bulk-" + n).toList();

  private final Rest api;
  private final Endpoint endpoint;

  Scenario(Rest api, Endpoint endpoint) {
    this.api = api;
    this.endpoint = endpoint;
  }

  /**
   * Drives the release, and gives its answers. The connection is left holding locks that keep a job
   * and an outcome unread in Kafka, so the release must be killed before it is closed.
   */
  JsonNode arrange(String kafka, Connection postgres) throws SQLException {
    api.send(PUT, "/v1/policies/gentle", json("{'backoff': '1h', 'abortOn': ['Declined']}"));
    api.send(PATCH, "/v1/queues/held", json("{'paused': true, 'policy': 'gentle'}"));

    publish(kafka, "done", "ok", "reprise-tags", "kept", "twice", "1", "twice", null);
    publish(kafka, "invalid", "ok", "reprise-backoff", "soonish");
    String twice = "'policy': {'maxAttempts': 2, 'backoff': '0s'}";
    submit("default", "dead", "'value': 'fail', 'tags': ['kept'], " + twice);
    submit("default", "edited", "'value': 'fail', " + twice);
    submit("default", "cancelled", "'notBefore': '1h'");
    api.post(Rest.job("default", "cancelled") + "/cancel", "{}");
    submit("default", "running", "'value': 'hang', 'attemptsMade': 0, 'then': ['default']");
    submit(
        "held",
        "waiting",
        "'value': {'base64': 'AP8='}, 'error': {'name': 'Boom', 'stackTrace': 'at Shop.charge'}");
    LINE.forEach(id -> submit("held", id, "'key': 'k', 'ordered': true, 'attemptsMade': 0"));
    BULK.forEach(id -> submit("held", id, "'policy': {'maxAttempts': 1}"));
    api.post("/v1/dlq/replays", json("{'filter': {'queue': 'held'}}"));

    api.awaitState("default", "edited", "dead");
    api.post(Rest.job("default", "edited") + "/replay", json("{'value': 'fail, mended'}"));
    Map.of("done", "succeeded", "invalid", "dead", "dead", "dead", "edited", "dead")
        .forEach((id, state) -> api.awaitState("default", id, state));
    awaitCall("running");
    // Only a job that is long without an outcome has its place in Kafka recorded.
    await()
        .atMost(Rest.PATIENCE)
        .until(() ->
            postgres
                .createStatement()
                .executeQuery("select from reprise.pending where published_offset is not null")
                .next());

    submit("default", "unread-outcome", "'notBefore': '1h'");
    postgres.setAutoCommit(false);
    postgres.createStatement().execute("lock reprise.job, reprise.attempt in share mode");
    api.post(Rest.job("default", "unread-outcome") + "/run-now", "{}");
    awaitCall("unread-outcome");
    publish(kafka, "unread-job", "ok");

    ObjectNode answers = JsonMapper.shared().createObjectNode();
    UNCHANGED.forEach(path -> answers.set(path, api.get(path)));
    return answers;
  }

  /** Checks the upgraded product against the release's answers, and takes each job to its end. */
  void verify(JsonNode answers) {
    answers.forEachEntry((path, answer) -> assertHolds(path, api.get(path), answer));

    assertThat(api.each("/v1/jobs?q=k", "id")).isEqualTo(LINE.reversed());
    api.awaitState("default", "unread-job", "succeeded");
    api.awaitState("default", "unread-outcome", "succeeded");
    JsonNode next = api.awaitState("default", "running", "succeeded").path("following");
    api.awaitState("default", next.path("id").asString(), "succeeded");
    assertThat(api.outcomes("default", "running")).containsExactly("succeeded");

    api.post(Rest.job("held", "waiting") + "/run-now", "{}");
    api.send(PATCH, "/v1/queues/held", json("{'paused': false}"));
    api.post(Rest.job("default", "edited") + "/replay", "{}");
    api.post(
        Rest.job("default", "invalid") + "/replay", json("{'removeHeaders': ['reprise-backoff']}"));
    String group = answers.get(Rest.job("default", "dead")).path("group").asString();
    JsonNode dryRun =
        api.post(
            "/v1/dlq/replays",
            json("{'filter': {'group': '%s'}, 'dryRun': true}".formatted(group)));
    JsonNode replay =
        api.post("/v1/dlq/replays", json("{'selection': %s}".formatted(dryRun.get("selection"))));

    await()
        .atMost(Rest.PATIENCE)
        .untilAsserted(() -> {
          assertThat(api.each("/v1/dlq/replays", "state")).containsOnly("completed").hasSize(2);
          assertThat(api.each("/v1/jobs?queue=held", "state")).containsOnly("succeeded").hasSize(9);
          assertThat(api.get("/v1/queues/default").path("counts"))
              .isEqualTo(
                  JsonMapper.shared()
                      .readTree(
                          json(
                              "{'waiting': 0, 'dispatched': 0, 'succeeded': 8, 'ignored': 0, 'cancelled': 1, 'dead': 0}")));
        });
    assertThat(api.outcomes("default", "dead")).containsExactly("failed", "failed", "succeeded");
    assertThat(api.each("/v1/jobs?replay=" + replay.get("id"), "id")).contains("dead");
    assertThat(endpoint.calls()).contains(new Endpoint.Call("edited", "fail, mended"));
    assertThat(endpoint.ids())
        .containsSubsequence(LINE)
        .containsOnlyOnceElementsOf(BULK)
        .containsOnlyOnce("line-1", "line-2", "line-3", "waiting", "unread-job", "dead")
        .doesNotContain("done", "cancelled");

    submit("held", "mended", "'value': '[1]', 'policy': {'maxAttempts': 1}");
    api.post("/v1/dlq/replays", json("{'setFields': {'/0': 'value[0] + 1'}}"));
    api.awaitState("held", "mended", "succeeded");
    assertThat(endpoint.calls()).contains(new Endpoint.Call("mended", "[2]"));

    assertThat(
            api.post("/v1/jobs/erase", json("{'filter': {'header': 'twice:1'}}"))
                .path("matched")
                .asInt())
        .isOne();
    assertThat(api.each("/v1/jobs?tag=kept", "id")).containsExactly("dead");
  }

  /** A later release may add fields, and word a status differently. */
  private static void assertHolds(String path, JsonNode present, JsonNode before) {
    if (before.isObject()) {
      before.forEachEntry((name, part) -> {
        if (!name.equals("status")) {
          assertHolds(path + " " + name, present.path(name), part);
        }
      });
    } else if (before.isArray()) {
      assertThat(present).as(path).hasSameSizeAs(before);
      for (int i = 0; i < before.size(); i++) {
        assertHolds(path + " " + i, present.get(i), before.get(i));
      }
    } else {
      assertThat(present.toString()).as(path).isEqualTo(before.toString());
    }
  }

  private void awaitCall(String id) {
    await().atMost(Rest.PATIENCE).until(() -> endpoint.ids().contains(id));
  }

  private void submit(String queue, String id, String fields) {
    api.post("/v1/queues/" + queue + "/jobs", json("{'id': '%s', %s}".formatted(id, fields)));
  }

  /** A job that is due at once, with further headers as names and values. */
  private static void publish(String kafka, String id, String value, String... headers) {
    var record = new ProducerRecord<>("reprise.jobs", new byte[] {0, -1}, value.getBytes(UTF_8));
    record
        .headers()
        .add("reprise-id", id.getBytes(UTF_8))
        .add("reprise-attempts-made", new byte[] {'0'});
    for (int i = 0; i < headers.length; i += 2) {
      record
          .headers()
          .add(headers[i], headers[i + 1] == null ? null : headers[i + 1].getBytes(UTF_8));
    }
    Map<String, Object> settings = Map.of("bootstrap.servers", kafka);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      var _ = producer.send(record);
    }
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
