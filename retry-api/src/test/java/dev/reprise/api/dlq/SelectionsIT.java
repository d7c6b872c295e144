package dev.reprise.api.dlq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.api.ApiTest;
import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.job.Transitions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SelectionsIT extends ApiTest {
  private static final String DISCARD = "/v1/dlq/discard";
  private static final String REPLAYS = "/v1/dlq/replays";
  private static final String CANCEL = "/v1/jobs/cancel";

  private String select(String path, String fields) {
    return post(path, "{'filter': {'queue': '%s'%s}, 'dryRun': true}".formatted(queue, fields))
        .expect(200)
        .get("selection")
        .asString();
  }

  private static String body(String selection) {
    return "{'selection': '" + selection + "'}";
  }

  private static int matched(Reply reply) {
    return reply.json().required("matched").asInt();
  }

  private static Reply keyed(String path, String body, String key) {
    return call(ADMIN, "POST", path, body, "Idempotency-Key", key);
  }

  private static List<JsonNode> export(String selection) {
    return get("/v1/dlq/export?selection=" + selection).body().lines().map(JSON::readTree).toList();
  }

  private void kill(String id) {
    long serial = serial(id);
    bean(Database.class).write(_ -> bean(Transitions.class).cancel(List.of(serial)));
    POSTGRES.execute(
        """
        set search_path = reprise;
        with ended as (delete from finished where serial = %d returning *)
        insert into dead select serial, now(), lane, lane, turn, attempts, 'exhausted' from ended
        """
            .formatted(serial));
  }

  /** SQL that stores dead copies of a job, with a range of serials. */
  private String copies(String id, int first, int last) {
    return """
    set search_path = reprise;
    insert into job (serial, accepted_at, lane, size, queue, id, policy)
    select n, now(), lane, 0, queue, n, policy from job, generate_series(FIRST, LAST) n where serial = MODEL;
    insert into dead select n, now(), cause, lane, turn, attempts, reason
    from dead, generate_series(FIRST, LAST) n where serial = MODEL
    """
        .replace("FIRST", "" + first)
        .replace("LAST", "" + last)
        .replace("MODEL", "" + serial(id));
  }

  @Test
  void aSelectionLeavesOutLaterDeathsLateCommitsAndSecondDeaths() throws SQLException {
    List.of("shown", "again").forEach(id -> submitDead(id, "E", "m"));
    String selection;
    try (Connection slow = POSTGRES.connect();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute(copies("shown", 1, 1));
      submitDead("shown-too", "E", "m");
      selection = select(DISCARD, "");
      slow.commit();
    }
    submitDead("later", "E", "m");
    post(job("again") + "/replay", null).expect(200);
    kill("again");

    assertThat(export(selection))
        .extracting(job -> job.get("id").asString())
        .containsExactly("shown", "shown-too");
    assertThat(matched(post(REPLAYS, body(selection)))).isEqualTo(2);
    assertThat(matched(post(DISCARD, body(selection)))).isEqualTo(2);
    assertThat(get("/v1/dlq?queue=" + queue).each("id"))
        .containsExactlyInAnyOrder("1", "later", "again");
  }

  @Test
  void aRelativeTimeStaysWhereTheDryRunPutIt() {
    submitDead("j", "E", "m");
    String selection = select(REPLAYS, ", 'to': '1s'");
    int counted = export(selection).size();

    await().until(() -> !get("/v1/dlq?to=1s&queue=" + queue).each("id").isEmpty());

    assertThat(matched(post(DISCARD, body(selection)))).isEqualTo(counted);
  }

  @Test
  void aCancelTakesOnlyTheJobsThatWereCounted() {
    List.of("a", "b", "sent").forEach(id -> submit("{'id': '" + id + "'}"));
    submitDead("revived", "E", "m");
    dispatch("sent");
    String selection = select(CANCEL, ", 'state': 'waiting'");
    dispatch("b");
    fail("sent", Failure.named("E", "m"));
    submit("{'id': 'later'}");
    post(job("revived") + "/replay", null).expect(200);

    assertThat(matched(post(CANCEL, body(selection)))).isEqualTo(2);
    assertThat(get("/v1/jobs?state=cancelled&queue=" + queue).each("id")).containsExactly("b", "a");
  }

  @Test
  void aSelectionGrantsNothingAndDoesNotGrowWithItsUsersRoles() {
    submitDead("dead", "E", "m");
    submit("{'id': 'waiting'}");
    for (String path : List.of(DISCARD, CANCEL)) {
      String everything = post(path, "{'dryRun': true}").json().get("selection").asString();
      String outsiders =
          call(OUTSIDER, "POST", path, "{'dryRun': true}").json().get("selection").asString();

      call(VIEWER, "POST", path, body(everything)).expect(403);
      call(OUTSIDER, "POST", path, body(select(path, ""))).expect(403);
      call(OUTSIDER, "POST", path, body(everything)).expect(200);
      post(path, body(outsiders)).expect(200);
    }
    assertThat(get("/v1/jobs?queue=" + queue).each("state")).containsExactly("waiting", "dead");
  }

  @Test
  void aSelectionThatIsDamagedExpiredOrOfTheWrongKindIsRefused() {
    submitDead("j", "E", "m");
    String good = select(DISCARD, "");
    Selection made = Selection.decode(good, Instant.now());
    String old =
        new Selection(made.filter(), Instant.EPOCH, null, made.among(), made.deaths(), null)
            .encode();

    for (String bad :
        List.of("", "null", good.substring(0, good.length() - 4), old, select(CANCEL, ""))) {
      post(DISCARD, body(bad)).expectBadField("selection");
    }
    post(CANCEL, body(good)).expectBadField("selection");
    get("/v1/dlq/export?queue=other&selection=" + good).expectBadField("selection");
    assertThat(matched(post(DISCARD, body(" " + good + "\\r\\n")))).isEqualTo(1);
  }

  @Test
  void anExportHoldsHistoriesActionsAndOriginals() {
    submitDead("edited", "E", "m");
    post(job("edited") + "/replay", "{'value': 'mended'}").expect(200);
    var failure =
        new Failure("E", List.of(), "m", "at Shop.pay", Failure.Verdict.RETRYABLE, null, null);
    IntStream.range(0, 205).forEach(_ -> fail("edited", failure));
    kill("edited");
    submitDead("plain", "E", "m");

    List<JsonNode> jobs = export(select(DISCARD, ""));

    assertThat(jobs).extracting(job -> job.get("history").size()).containsExactly(206, 1);
    assertThat(jobs.getFirst().at("/history/205/error/stackTrace").asString())
        .isEqualTo("at Shop.pay");
    assertThat(jobs.getFirst().at("/original/value/text").asString()).isEqualTo("value of edited");
    assertThat(jobs.getFirst().at("/actions/0/action").asString()).isEqualTo("edited-and-replayed");
  }

  @Test
  void callsWithOneKeyTakeEffectOnceEvenAtTheSameTime() {
    submitDead("dead", "E", "m");
    submit("{'id': 'waiting'}");
    String filter = "{'filter': {'queue': '" + queue + "'}}";

    for (String path : List.of(REPLAYS, DISCARD, CANCEL)) {
      var first = CompletableFuture.supplyAsync(() -> keyed(path, filter, queue + path));
      Reply second = keyed(path, filter, queue + path);
      assertThat(List.of(matched(first.join()), matched(second))).containsOnly(1);
      keyed(path, "{'filter': {'queue': 'other'}}", queue + path).expect(422);
    }
    submitDead("later", "E", "m");
    assertThat(matched(keyed(DISCARD, filter, queue + DISCARD))).isEqualTo(1);

    get(job("later")).expect(200);
    assertThat(get("/v1/audit?queue=" + queue).each("action"))
        .containsOnlyOnce("replay.start", "dlq.discard", "jobs.cancel");
  }

  @Test
  void aDiscardThatLosesPostgresCanBeRepeatedAndTakesNoLaterDeath() throws SQLException {
    submitDead("last", "E", "m");
    POSTGRES.execute(copies("last", 1001, 6000));
    String filter = "{'filter': {'queue': '" + queue + "'}}";

    try (Connection holder = POSTGRES.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute(
          "select from reprise.dead where serial = " + serial("last") + " for update");
      var cutShort = CompletableFuture.supplyAsync(() -> keyed(DISCARD, filter, queue));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> {
            try (var ended =
                statement.executeQuery(
                    "select pg_terminate_backend(pid) from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid))")) {
              return ended.next();
            }
          });
      cutShort.join().expect(503);
    }
    assertThat(get("/v1/dlq?queue=" + queue).each("id")).containsExactly("last");
    assertThat(get(job("last") + "/attempts").each("number")).containsExactly("1");
    submitDead("later", "E", "m");

    assertThat(matched(keyed(DISCARD, filter, queue))).isEqualTo(5001);
    assertThat(get("/v1/dlq/groups?queue=" + queue).each("count")).containsExactly("1");
  }
}
