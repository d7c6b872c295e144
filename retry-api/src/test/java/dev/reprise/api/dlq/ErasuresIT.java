package dev.reprise.api.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.api.ApiTest;
import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.Duplicates;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.dispatch.PulseQuery;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class ErasuresIT extends ApiTest {
  private static final String ERASE = "/v1/jobs/erase";

  private int erase(String fields) {
    return post(ERASE, "{'filter': {'queue': '%s'%s}}".formatted(queue, fields))
        .expect(200)
        .get("matched")
        .asInt();
  }

  private List<String> ids() {
    return get("/v1/jobs?queue=" + queue).each("id");
  }

  private static Failure failure(String message, String trace) {
    return new Failure("E", List.of(), message, trace, Failure.Verdict.RETRYABLE, null, null);
  }

  /** Takes a record as the intake does. */
  private void intake(String value, String... namesAndValues) {
    List<Header> headers = new ArrayList<>(List.of(Header.of("reprise-queue", queue)));
    for (int i = 0; i < namesAndValues.length; i += 2) {
      headers.add(Header.of(namesAndValues[i], namesAndValues[i + 1]));
    }
    NewJob job =
        bean(Admission.class)
            .begin()
            .admit(new Payload(null, value.getBytes(UTF_8), headers), () -> "derived");
    bean(Database.class)
        .write(now ->
            bean(Acceptor.class)
                .accept(bean(Duplicates.class).keepAll(List.of(job)).fresh(), now, each -> each));
  }

  /** The tables with the text in some column, as text, as bytes or in a stored selection. */
  private static List<String> tablesWith(String text) {
    JdbcClient jdbc = bean(JdbcClient.class);
    List<String> found = new ArrayList<>();
    for (String table :
        jdbc.sql("select tablename from pg_tables where schemaname = 'reprise'")
            .query(String.class)
            .list()) {
      if (jdbc.sql(
              "select exists (select from %s t where strpos(t::text, ?) + strpos(t::text, ?) > 0)"
                  .formatted(table))
          .params(text, HexFormat.of().formatHex(text.getBytes(UTF_8)))
          .query(Boolean.class)
          .single()) {
        found.add(table);
      }
    }
    for (String selection :
        jdbc.sql("select selection from idempotent_call where selection is not null")
            .query(String.class)
            .list()) {
      if (new String(Gzip.expand(Base64.getUrlDecoder().decode(selection), 1 << 20), UTF_8)
          .contains(text)) {
        found.add("a selection");
      }
    }
    return found;
  }

  @Test
  void nothingOfACustomerRemainsInAnyTable() {
    String who = "zelda";
    String job =
        "{'id': '%s', 'key': 'zelda', 'tags': ['of:zelda', 'eu'], 'value': '{\\'customer\\': \\'zelda\\'}', 'headers': [{'name': 'h', 'value': 'zelda'}]%s}";
    String dies =
        ", 'policy': {'maxAttempts': 1}, 'error': {'name': 'E', 'message': 'no zelda', 'stackTrace': 'at zelda'}";
    List.of("zelda/waits", "zelda/runs", "zelda/done", "zelda/stopped")
        .forEach(id -> submit(job.formatted(id, "")));
    submit(job.formatted("zelda/edited", dies));
    String group = submit(job.formatted("zelda/dead", dies)).get("group").asString();
    submit("{'id': 'other', 'tags': ['eu'], 'value': '{\\'customer\\': \\'link\\'}'}");
    List.of("zelda/waits", "other").forEach(id -> fail(id, failure("m", "at Shared.trace")));
    for (int i = 0; i < 27; i++) {
      fail("zelda/waits", failure("m", "at zelda " + i));
    }
    dispatch("zelda/runs");
    long running = serial("zelda/runs");
    succeed("zelda/done", "paid by zelda");
    post(job("zelda/stopped") + "/cancel", null).expect(200);
    post(job("zelda/edited") + "/replay", "{'value': '{\\'customer\\': \\'zelda\\', \\'n\\': 2}'}")
        .expect(200);
    long replay =
        post("/v1/dlq/replays", "{'filter': {'tag': ' of:zelda', 'group': '%s'}}".formatted(group))
            .expect(201)
            .get("id")
            .asLong();
    POSTGRES.execute(
        "insert into reprise.job_action values (%d, now(), %d, 'replayed', 'admin')"
            .formatted(serial("zelda/dead"), replay));
    POSTGRES.execute(
        "update reprise.replay set last_refusal = 'zelda/dead is taken' where id = " + replay);
    get("/v1/dlq/export?id=zelda/dead&tag=eu&queue=" + queue);
    call(
            ADMIN,
            "POST",
            "/v1/dlq/discard",
            "{'filter': {'key': 'zelda', 'type': 'none'}}",
            "Idempotency-Key",
            queue)
        .expect(200);
    assertThat(tablesWith(who))
        .contains(
            "job",
            "job_tag",
            "job_original",
            "attempt",
            "stack_trace",
            "dead",
            "death_notice",
            "audit",
            "replay",
            "replay_cause");

    JsonNode dryRun =
        post(
                ERASE,
                "{'filter': {'tag': 'of:zelda', 'where': 'value.customer == \\'zelda\\''}, 'dryRun': true}")
            .expect(200);
    assertThat(ids()).hasSize(7);
    Reply erased =
        call(
            ADMIN,
            "POST",
            ERASE,
            "{'selection': %s}".formatted(dryRun.get("selection")),
            "Idempotency-Key",
            queue + "erase");

    assertThat(List.of(dryRun.get("matched").asInt(), erased.expect(200).get("matched").asInt()))
        .containsOnly(6);
    assertThat(tablesWith(who)).isEmpty();
    assertThat(ids()).containsExactly("other");
    assertThat(get(job("other") + "/attempts").body()).contains("at Shared.trace");
    assertThat(
            get("/v1/queues/" + queue)
                .json()
                .get("counts")
                .valueStream()
                .mapToInt(JsonNode::asInt)
                .sum())
        .isOne();
    assertThat(get("/v1/audit?queue=" + queue).body())
        .contains("\"tag\":\"eu\"", "\"target\":\"other\"");
    assertThat(get("/v1/audit?limit=1").body()).contains("jobs.erase", "\"matched\":6");
    assertThat(bean(PulseQuery.class).read().cancelled()).contains(running + ".1");
  }

  @Test
  void noRecordOfAnErasedJobMakesAJobAgainButOthersWithItsIdDo() {
    String longId = "x".repeat(100);
    Runnable records =
        () -> {
          intake("first", "reprise-id", "twice");
          intake("second", "reprise-id", "twice");
          intake("first", "reprise-id", longId);
          intake("second", "reprise-id", longId);
          intake("as sent", "reprise-id", "edited", "reprise-max-attempts", "1");
          intake("unread", "reprise-backoff", "soonish");
        };
    records.run();
    post(job("edited") + "/replay", "{'value': 'mended'}").expect(200);
    post(
            job("derived") + "/replay",
            "{'removeHeaders': ['reprise-backoff'], 'setHeaders': [{'name': 'reprise-id', 'value': 'renamed'}]}")
        .expect(200);
    assertThat(erase("")).isEqualTo(6);

    records.run();
    assertThat(ids()).isEmpty();
    post(jobs(), "{'id': 'twice', 'value': 'first'}").expect(409);
    intake("third", "reprise-id", "twice");
    records.run();
    assertThat(ids()).containsExactly("twice");
  }

  @Test
  void theNextOrderedJobTakesThePlaceOfAnErasedOne() {
    List.of("first", "second")
        .forEach(id -> submit("{'id': '" + id + "', 'key': 'k', 'ordered': true}"));

    assertThat(erase(", 'id': 'first'")).isOne();

    assertThat(get(job("second")).json().get("held").isNull()).isTrue();
  }

  @Test
  void onlyAnAdminErasesAndOnlyWhatWasCountedInTheirQueues() {
    submit("{'id': 'counted', 'tags': ['%s']}".formatted(queue));
    String filter = "{'filter': {'tag': '" + queue + "'}, 'dryRun': true}";
    String selection =
        "{'selection': %s}".formatted(post(ERASE, filter).expect(200).get("selection"));
    submit("{'id': 'later', 'tags': ['%s']}".formatted(queue));

    call(OPERATOR, "POST", ERASE, filter).expect(403);
    call(OPERATOR, "POST", ERASE, selection).expect(403);
    call(OPERATOR, "POST", "/v1/scans", "{'among': 'all'}").expect(403);
    post(ERASE, "{'filter': {'state': 'dead'}}").expectBadField("filter");
    post("/v1/jobs/cancel", selection).expectBadField("selection");
    assertThat(call(OUTSIDER, "POST", ERASE, selection).expect(200).get("matched").asInt())
        .isZero();
    post(ERASE, selection).expect(200);

    assertThat(ids()).containsExactly("later");
  }
}
