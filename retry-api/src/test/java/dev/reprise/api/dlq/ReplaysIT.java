package dev.reprise.api.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.api.ApiTest;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.replay.ReplaySteps;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** With no scheduler here, the tests take a bulk replay's steps themselves. */
class ReplaysIT extends ApiTest {
  private static final Failure BROKEN = Failure.named("broken", null);

  @Test
  void aReplayKeepsTheHistoryAndGrantsFreshAttempts() {
    submitDead("a", "timeout", "slow");
    JsonNode job = post(job("a") + "/replay", null).expect(200);
    assertThat(job.get("state").asString()).isEqualTo("waiting");
    assertThat(job.get("attempts").asInt()).isEqualTo(1);
    post(job("a") + "/replay", null).expect(409);
    get(job("a") + "/original").expect(404);
    post(job("a") + "/cancel", null).expect(200);
    post(job("a") + "/replay", "{}").expect(200);
    succeed("a", "done");
    assertThat(get(job("a") + "/attempts").each("outcome")).containsExactly("failed", "succeeded");
    post(job("a") + "/replay", null).expect(409);
  }

  @Test
  void anEditKeepsTheOriginal() {
    submitDead("a", "timeout", "slow");
    JsonNode job =
        post(
                job("a") + "/replay",
                "{'value': 'mended', 'headers': [{'name': 'h', 'value': '1'}], 'policy': {'maxAttempts': 4}}")
            .expect(200);
    assertThat(job.at("/value/text").asString()).isEqualTo("mended");
    assertThat(job.at("/headers/0/name").asString()).isEqualTo("h");
    assertThat(job.at("/policy/maxAttempts").asInt()).isEqualTo(4);
    post(job("a") + "/cancel", null);
    assertThat(
            post(job("a") + "/replay", "{'removeValue': true}").expect(200).get("value").isNull())
        .isTrue();
    JsonNode original = get(job("a") + "/original").expect(200);
    assertThat(original.at("/value/text").asString()).isEqualTo("value of a");
    assertThat(original.at("/policy/maxAttempts").asInt()).isEqualTo(1);
    assertThat(get("/v1/audit?queue=" + queue).body())
        .contains("job.replay")
        .doesNotContain("mended");
  }

  @Test
  void aBadEditChangesNothing() {
    submitDead("a", "timeout", "slow");
    String path = job("a") + "/replay";
    post(path, "{'policy': {'backoff': '10'}}").expectBadField("backoff");
    post(path, "{'policy': 'absent'}").expectBadField("policy");
    post(path, "{'policy': {'deadline': '2020-01-01T00:00:00Z'}}").expectBadField("deadline");
    post(path, "{'setHeaders': [{'name': 'reprise-type', 'value': 'x'}]}")
        .expectBadField("headers");
    post("/v1/dlq/replays", "{'ratePerSecond': 0}").expectBadField("ratePerSecond");
    assertThat(get(job("a")).json().get("state").asString()).isEqualTo("dead");
  }

  @Test
  void anInvalidJobIsMendedThroughItsHeaders() {
    arrive(List.of("a"), Header.of("Reprise-Backoff", "10"), Header.of("own", "kept"));
    assertThat(post(job("a") + "/replay", null).expect(400).get("detail").asString())
        .contains("reprise-backoff");
    JsonNode job =
        post(job("a") + "/replay", "{'setHeaders': [{'name': 'reprise-backoff', 'value': '10s'}]}")
            .expect(200);
    assertThat(job.at("/policy/backoff").asString()).isEqualTo("fixed(10s)");
    assertThat(job.get("headers").findValuesAsString("name")).containsExactly("own");
    assertThat(get(job("a") + "/original").body()).contains("Reprise-Backoff");
  }

  @Test
  void mendingCannotMoveAJobIntoAQueueOfOthers() {
    arrive(List.of(queue), Header.of("reprise-queue", "other"), Header.of("reprise-oops", ""));
    String path = "/v1/queues/other/jobs/" + queue + "/replay";
    String move =
        "{'removeHeaders': ['reprise-oops'], 'setHeaders': [{'name': 'reprise-queue', 'value': '"
            + queue
            + "'}]}";
    call(OUTSIDER, "POST", path, move).expect(403);
    assertThat(post(path, move).expect(200).get("queue").asString()).isEqualTo(queue);
  }

  @Test
  void invalidJobsAreMendedInBulk() {
    arrive(ids("typo", 12), Header.of("reprise-max-atempts", "3"));
    arrive(
        ids("worse", 2),
        Header.of("reprise-max-atempts", "3"),
        Header.of("reprise-jitter", "lots"));
    long id = start(", 'removeHeaders': ['reprise-max-atempts'], 'policy': {'maxAttempts': 3}");
    JsonNode replay = runUntil(id, this::succeedAll, "completed");
    assertThat(counts(replay, "replayed", "refused")).containsExactly(12, 2);
    assertThat(replay.get("lastRefusal").asString()).contains("reprise-jitter");
    assertThat(get(job("typo0")).json().at("/policy/maxAttempts").asInt()).isEqualTo(3);
  }

  @Test
  void overlappingReplaysTakeEachDeathOnce() {
    arriveDead(20);
    assertThat(
            post("/v1/dlq/replays", request(", 'dryRun': true")).expect(200).get("matched").asInt())
        .isEqualTo(20);
    long first = start("");
    long second = start("");
    runUntil(first, this::killAll, "completed");
    killAll();
    await().until(() -> step(first).get("diedAgain").asInt() == 20);
    assertThat(counts(runUntil(second, () -> {}, "completed"), "replayed", "skipped"))
        .containsExactly(0, 20);
    assertThat(waiting()).isEmpty();
  }

  @Test
  void fewJobsAreMadeDueWhileNoneIsTakenAndOtherTypesCarryOn() {
    arriveDead(100);
    arrive(
        ids("mail", 100),
        Header.of("reprise-max-attempts", "1"),
        Header.of("reprise-type", "mail"));
    long id = start("");
    await()
        .pollInterval(Duration.ofMillis(60))
        .until(() -> {
          step(id);
          waiting().stream().filter(job -> job.startsWith("mail")).forEach(job -> succeed(job, ""));
          return get("/v1/dlq?type=mail&queue=" + queue).each("id").isEmpty();
        });
    assertThat(waiting()).hasSize(5);
  }

  @Test
  void aReplayPausesItselfWhenItsJobsFailAgain() {
    arriveDead(600);
    long id = start(", 'policy': {'maxAttempts': 9}");
    Set<String> failed = new HashSet<>();
    JsonNode paused =
        runUntil(
            id,
            () -> waiting().stream().filter(failed::add).forEach(job -> fail(job, BROKEN)),
            "paused");
    assertThat(paused.get("pausedItself").asBoolean()).isTrue();
    assertThat(paused.get("replayed").asInt()).isBetween(50, 200);
    assertThat(paused.get("diedAgain").asInt()).isZero();
    post(replay(id) + "/resume", "{'ratePerSecond': 100}").expect(200);
    await().until(() -> step(id).get("replayed").asInt() > paused.get("replayed").asInt());
  }

  @Test
  void aPausedOrCancelledReplayReplaysNothing() {
    arriveDead(3);
    long id = start("");
    assertThat(call(OUTSIDER, "GET", "/v1/dlq/replays", null).each("id")).doesNotContain("" + id);
    call(OUTSIDER, "POST", replay(id) + "/pause", null).expect(404);
    call(VIEWER, "POST", replay(id) + "/pause", null).expect(403);
    post(replay(id) + "/pause", null).expect(200);
    await().during(Duration.ofMillis(600)).until(() -> step(id).get("replayed").asInt() == 0);
    assertThat(post(replay(id) + "/cancel", null).expect(200).get("remaining").asInt())
        .isEqualTo(3);
    post(replay(id) + "/resume", null).expect(409);
    assertThat(get("/v1/audit?queue=" + queue).each("action"))
        .containsExactly("replay.cancel", "replay.pause", "replay.start");
  }

  private static List<String> ids(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  private void arriveDead(int count) {
    arrive(ids("job", count), Header.of("reprise-max-attempts", "1"));
  }

  /** Stores records as the scheduler's intake does. */
  private void arrive(List<String> ids, Header... headers) {
    Admission.Round round = bean(Admission.class).begin();
    List<NewJob> jobs = new ArrayList<>();
    for (String id : ids) {
      List<Header> all =
          new ArrayList<>(List.of(Header.of("reprise-queue", queue), Header.of("reprise-id", id)));
      all.addAll(List.of(headers));
      jobs.add(round.admit(new Payload(null, id.getBytes(UTF_8), all), () -> id));
    }
    bean(Database.class).write(now -> bean(Acceptor.class).accept(jobs, now, job -> job));
  }

  private String request(String rest) {
    return "{'filter': {'queue': '%s'}%s}".formatted(queue, rest);
  }

  private long start(String rest) {
    return post("/v1/dlq/replays", request(rest)).expect(201).get("id").asLong();
  }

  private static String replay(long id) {
    return "/v1/dlq/replays/" + id;
  }

  private static JsonNode step(long id) {
    bean(ReplaySteps.class).step(id, queue -> 100);
    return get(replay(id)).expect(200);
  }

  private static JsonNode runUntil(long id, Runnable workers, String state) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(60))
        .until(
            () -> {
              workers.run();
              return step(id);
            },
            replay -> replay.get("state").asString().equals(state));
  }

  private static List<Integer> counts(JsonNode replay, String... fields) {
    return Stream.of(fields).map(field -> replay.get(field).asInt()).toList();
  }

  private List<String> waiting() {
    return get("/v1/jobs?limit=1000&state=waiting&queue=" + queue).each("id");
  }

  private void succeedAll() {
    waiting().forEach(id -> succeed(id, ""));
  }

  private void killAll() {
    List<Long> serials = waiting().stream().map(this::serial).toList();
    Transitions transitions = bean(Transitions.class);
    bean(Database.class)
        .write(now -> {
          transitions.end(
              transitions.lock(serials).stream()
                  .map(job -> Ending.dead(job, job.attempts() + 1, DeathReason.EXHAUSTED, BROKEN))
                  .toList());
          return now;
        });
  }
}
