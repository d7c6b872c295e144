package dev.reprise.api.dlq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.api.ApiTest;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DlqIT extends ApiTest {
  private String dlq(String path, String filter) {
    return "/v1/dlq" + path + "?queue=" + queue + "&" + filter;
  }

  private String request(String filter, String rest) {
    return "{'filter': {'queue': '%s'%s}%s}".formatted(queue, filter, rest);
  }

  private void submitThreeCauses() {
    submitDead("a1", "java.net.ConnectException", "no route to 10.0.0.1:443");
    submitDead("a2", "java.net.ConnectException", "no route to 10.0.0.27:8443");
    submitDead("b1", "http-404", "order 17 not found");
    submitDead("a3", "java.net.ConnectException", "no route to 192.168.7.2:5432");
    submitDead("b2", "http-404", "order 18 not found");
    submit(
        "{'id': 'c1', 'type': 'mail', 'key': 'k', 'tags': ['eu'], 'policy': {'maxAttempts': 1}}");
  }

  @Test
  void theListIsPagedFromTheLatestDeath() {
    submitThreeCauses();
    submit("{'id': 'waiting'}");
    Reply first = get(dlq("", "limit=4"));
    assertThat(first.each("id")).containsExactly("c1", "b2", "a3", "b1");
    Reply rest = get(dlq("", "cursor=" + first.json().get("next").asString()));
    assertThat(rest.each("id")).containsExactly("a2", "a1");
    assertThat(rest.json().get("next").isNull()).isTrue();
    get(dlq("", "cursor=MTIz")).expectBadField("cursor");
    get(dlq("", "state=waiting")).expectBadField("state");
  }

  @ParameterizedTest
  @CsvSource({
    "error=connectexception, a3 a2 a1",
    "error=http-*, b2 b1",
    "message=ORDER+18, b2",
    "type=mail, c1",
    "tag=eu, c1",
    "key=k, c1",
    "id=a2, a2",
    "reason=exhausted&from=1h&error=http-404, b2 b1",
    "reason=invalid, ''",
    "to=1h, ''"
  })
  void aFilterSelectsTheSameJobsEverywhere(String filter, String expected) {
    submitThreeCauses();
    List<String> ids =
        Pattern.compile(" ").splitAsStream(expected).filter(id -> !id.isEmpty()).toList();
    assertThat(get(dlq("", filter)).each("id")).isEqualTo(ids);
    assertThat(get(dlq("/groups", filter)).each("count").stream().mapToInt(Integer::parseInt).sum())
        .isEqualTo(ids.size());
    assertThat(
            get(dlq("/export", filter))
                .body()
                .lines()
                .map(line -> JSON.readTree(line).get("id").asString()))
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void groupsAreCountedByCause() {
    submitThreeCauses();
    Reply first = get(dlq("/groups", "limit=2"));
    assertThat(first.each("cause")).containsExactly("no route to …", "order … not found");
    assertThat(first.each("count")).containsExactly("3", "2");
    assertThat(get(dlq("/groups", "cursor=" + first.json().get("next").asString())).each("type"))
        .containsExactly("mail");
    JsonNode group = first.json().at("/items/0");
    assertThat(group.at("/sample/id").asString()).isEqualTo("a3");
    assertThat(group.get("firstSeen")).isEqualTo(get(job("a1")).json().get("endedAt"));
    assertThat(group.get("lastSeen")).isEqualTo(get(job("a3")).json().get("endedAt"));
    assertThat(get(dlq("", "group=" + group.get("id").asString())).each("id"))
        .containsExactly("a3", "a2", "a1");
  }

  @Test
  void rolesLimitWhatIsSeenAndDone() {
    submitThreeCauses();
    assertThat(call(VIEWER, "GET", dlq("/groups", ""), null).body())
        .contains("http-404")
        .doesNotContain("not found");
    assertThat(call(OUTSIDER, "GET", "/v1/dlq/groups", null).each("queue")).doesNotContain(queue);
    assertThat(call(OUTSIDER, "GET", "/v1/dlq/export", null).body()).doesNotContain(queue);
    for (String token : List.of(VIEWER, OUTSIDER)) {
      call(token, "GET", dlq("/export", ""), null).expect(403);
      call(token, "POST", job("a1") + "/replay", null).expect(403);
      for (String path : List.of("/v1/dlq/discard", "/v1/dlq/replays", "/v1/jobs/cancel")) {
        call(token, "POST", path, request("", "")).expect(403);
      }
    }
  }

  @Test
  void anExportHoldsTheBytesAndIsAuditedWithoutThem() {
    submitThreeCauses();
    assertThat(get(dlq("/export", "message=order+17")).json().at("/value/text").asString())
        .isEqualTo("value of b1");
    assertThat(get("/v1/audit?queue=" + queue).body())
        .contains("dlq.export")
        .doesNotContain("order 17");
  }

  @Test
  void discardDeletesOnlyWhatWasSelected() {
    submitThreeCauses();
    String filter = ", 'error': 'http-404'";
    assertThat(
            post("/v1/dlq/discard", request(filter, ", 'dryRun': true"))
                .expect(200)
                .get("matched")
                .asInt())
        .isEqualTo(2);
    get(job("b1")).expect(200);
    assertThat(post("/v1/dlq/discard", request(filter, "")).expect(200).get("matched").asInt())
        .isEqualTo(2);
    get(job("b1")).expect(404);
    assertThat(get(dlq("/groups", "")).each("count")).containsExactly("3", "1");
    assertThat(get("/v1/audit?queue=" + queue).each("action")).containsOnlyOnce("dlq.discard");
  }

  @Test
  void cancelTakesWaitingAndDispatchedJobs() {
    submitDead("dead", "x", "y");
    List.of("a", "b").forEach(id -> submit("{'id': '" + id + "', 'type': 'mail'}"));
    submit("{'id': 'other'}");
    dispatch("b");
    String filter = ", 'type': 'mail'";
    assertThat(
            post("/v1/jobs/cancel", request(filter, ", 'dryRun': true"))
                .expect(200)
                .get("matched")
                .asInt())
        .isEqualTo(2);
    assertThat(post("/v1/jobs/cancel", request(filter, "")).expect(200).get("matched").asInt())
        .isEqualTo(2);
    assertThat(get("/v1/jobs?queue=" + queue).each("state"))
        .containsExactly("waiting", "cancelled", "cancelled", "dead");
    post("/v1/jobs/cancel", request(", 'state': 'dead'", "")).expectBadField("filter");
  }

  @Test
  void anEmptyFilterMustBeConfirmed() {
    submitDead("kept", "x", "y");
    for (String path : List.of("/v1/dlq/discard", "/v1/jobs/cancel")) {
      post(path, "{}").expectBadField("filter");
      post(path, "{'filter': {}, 'all': false}").expectBadField("filter");
      post(path, "{'dryRun': true}").expect(200);
      call(OUTSIDER, "POST", path, "{'all': true}").expect(200);
    }
    post("/v1/dlq/discard", "{'filter': {'state': 'dead'}}").expectBadField("filter");
    get(job("kept")).expect(200);
  }
}
