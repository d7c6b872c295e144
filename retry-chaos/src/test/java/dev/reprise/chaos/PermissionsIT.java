package dev.reprise.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.Database;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.TestServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The three services, over SASL and TLS, with only the rights in docs/permissions.md. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PermissionsIT {
  private static final String JOBS = "/v1/queues/billing/jobs";

  /** Roles belong to the whole server, which other tests share. */
  private final String rolePrefix = TestServers.uniqueName() + "_";

  private final List<Service> services = new ArrayList<>();
  private SecureKafka kafka;
  private Database database;
  private Rest api;

  @BeforeAll
  void start() throws Exception {
    Path folder = Files.createTempDirectory(Path.of("target"), "permissions").toAbsolutePath();
    String page = Files.readString(Path.of("../docs/permissions.md"));
    kafka = new SecureKafka(folder, List.of("producer", "scheduler", "worker"));
    List<String> grants =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(page)
            .results()
            .map(block -> block.group(1).replace("reprise_", rolePrefix))
            .toList();
    database = TestServers.newDatabase();
    database.execute(grants.get(0));
    kafka.allow(
        Pattern.compile("\\| (\\w+) \\| (Topic|Group) \\| `(.+)` \\| (\\w+) \\|")
            .matcher(page)
            .results()
            .map(row -> List.of(row.group(1), row.group(2), row.group(3), row.group(4)))
            .toList());
    kafka.createWithDefaults("reprise.jobs");

    add(Service.Kind.SCHEDULER, folder)
        .properties(kafka.springProperties("scheduler"))
        .properties(as("scheduler").springProperties())
        .start();
    add(Service.Kind.WORKER, folder)
        .properties(kafka.springProperties("worker"))
        .arguments(
            "--reprise.worker.queues=billing",
            "--reprise.worker.handlers.pass.command.run=true",
            "--reprise.worker.handlers.fail.command.run=false",
            // Long enough for the scheduler to compare the job's place with the workers' offsets.
            "--reprise.worker.handlers.slow.command.run=sleep,6")
        .start();
    add(Service.Kind.API, folder).properties(as("api").springProperties()).start();
    services.forEach(Service::awaitReady);
    api = services.get(2).rest;
    database.execute(grants.get(1));
  }

  private JavaProcess add(Service.Kind kind, Path folder) {
    var service = new Service(kind, kind.name(), folder);
    services.add(service);
    return service.process;
  }

  private Database as(String role) {
    return new Database(database.url(), rolePrefix + role, "change me");
  }

  @AfterAll
  void stop() {
    services.forEach(Service::close);
    kafka.close();
  }

  @Test
  void theDocumentedRightsAreEnough() throws Exception {
    // Until the scheduler has migrated the schema, the API tries to and is refused.
    int start = services.get(2).process.output().length();
    try (Reprise producer = Reprise.connect(kafka.clientProperties("producer"))) {
      producer.submit(FailedJob.of("billing", "slow", "").id("slow").attemptsMade(0)).get();
    }
    eventually().until(() -> api.call("GET", JOBS + "/slow", null).status() == 200);
    call("PUT", "/v1/policies/brief", "{'backoff': '1ms', 'maxAttempts': 2}");
    call("PUT", "/v1/policies/unused", "{'backoff': '1ms'}");
    call("DELETE", "/v1/policies/unused", null);
    call("PATCH", "/v1/queues/billing", "{'policy': 'brief', 'maxInFlight': 10}");
    call(
        "POST",
        JOBS,
        "{'id': 'doomed', 'type': 'fail', 'tags': ['a'], 'error': {'name': 'E', 'stackTrace': 'at x'}, 'origin': {'topic': 'orders', 'partition': 0, 'offset': 0}}");
    call("POST", JOBS, "{'id': 'spent', 'type': 'fail', 'attemptsMade': 2}");
    call(
        "POST",
        JOBS,
        "{'id': 'later', 'type': 'pass', 'key': 'k', 'ordered': true, 'notBefore': '1h'}");
    call("POST", JOBS + "/later/cancel", null);
    call("POST", JOBS + "/later/replay", "{'value': 'edited'}");
    awaitState("later", "succeeded");
    awaitState("doomed", "dead");

    call("POST", "/v1/dlq/replays", "{'dryRun': true}");
    String replay =
        "/v1/dlq/replays/"
            + call("POST", "/v1/dlq/replays", "{'setHeaders': [{'name': 'a', 'value': 'b'}]}")
                .path("id")
                .asString();
    eventually().until(() -> api.get(replay).path("state").asString().equals("completed"));
    eventually().until(() -> api.get("/v1/dlq").path("items").size() == 2);
    String slowReplay =
        call("POST", "/v1/dlq/replays", "{'ratePerSecond': 0.01}").path("id").asString();
    call("POST", "/v1/dlq/replays/" + slowReplay + "/cancel", null);
    eventually().until(() -> api.get("/v1/dlq").path("items").size() == 2);
    call("POST", "/v1/dlq/discard", "{'all': true}");
    assertThat(api.get("/v1/dlq").path("items")).isEmpty();
    call(
        "POST",
        JOBS,
        "{'id': 'private', 'value': 'Ada', 'notBefore': '1h', 'error': {'name': 'E', 'stackTrace': 'at Ada'}}");
    assertThat(
            call("POST", "/v1/jobs/erase", "{'filter': {'contains': 'Ada'}}")
                .path("matched")
                .asInt())
        .isOne();
    awaitState("slow", "succeeded");

    assertThat(services.getFirst().process.output())
        .contains("Changed message.timestamp.type of reprise.jobs")
        .doesNotContain("AlterConfigs");
    for (Service service : services) {
      assertThat(service.process.output().substring(service.kind == Service.Kind.API ? start : 0))
          .doesNotContain("AuthorizationException", "Not authorized", "permission denied");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "producer, reprise.outcomes",
    "worker, reprise.jobs",
    "worker, reprise.control",
    "scheduler, reprise.outcomes"
  })
  void theBrokerRefusesOtherWrites(String user, String topic) {
    try (var producer =
        new KafkaProducer<>(
            kafka.clientProperties(user), new StringSerializer(), new StringSerializer())) {
      assertThatThrownBy(() -> producer.send(new ProducerRecord<>(topic, "")).get())
          .hasCauseInstanceOf(TopicAuthorizationException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update reprise.audit set actor = ''",
        "update reprise.attempt set outcome = ''",
        "create table reprise.other ()"
      })
  void postgresRefusesTheApiOtherWrites(String statement) {
    assertThatThrownBy(() -> as("api").execute(statement))
        .hasMessageContaining("permission denied");
  }

  private JsonNode call(String method, String path, String json) {
    Rest.Reply reply = api.call(method, path, json == null ? null : json.replace('\'', '"'));
    assertThat(reply.status()).as("%s %s: %s", method, path, reply.body()).isBetween(200, 299);
    return reply.body();
  }

  private void awaitState(String id, String state) {
    eventually()
        .untilAsserted(() ->
            assertThat(api.call("GET", JOBS + "/" + id, null).body().path("state").asString(""))
                .isEqualTo(state));
  }

  private static org.awaitility.core.ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(90));
  }
}
