package dev.reprise.api.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.api.ApiTest;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.NewJob;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SearchIT extends ApiTest {
  private List<String> ids(String filter) {
    List<String> ids = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      Reply page = get("/v1/jobs?" + filter + cursor);
      ids.addAll(page.each("id"));
      cursor =
          page.json().get("next").isNull() ? null : "&cursor=" + page.json().get("next").asString();
    }
    return ids;
  }

  private List<String> inQueue(String filter) {
    return ids("queue=" + queue + "&" + filter);
  }

  @Test
  void eachFilterSelectsItsJobs() {
    submit(
        "{'id': 'waits', 'type': 'mail', 'key': 'k1', 'tags': ['red', 'big'], 'error': {'name': 'exit-1'}}");
    submit("{'id': 'runs', 'key': {'base64': 'AP8='}, 'error': {'name': 'exit-12'}}");
    dispatch("runs");
    submit("{'id': 'stops', 'tags': ['red']}");
    dispatch("stops");
    post(job("stops") + "/cancel", null).expect(200);
    submitDead("dies", "java.net.ConnectException", "100% refused by 10.0.0.1");
    String group =
        submitDead("dies-too", "java.net.ConnectException", "100% refused by 10.0.0.2")
            .get("group")
            .asString();

    assertThat(inQueue("type=mail")).containsExactly("waits");
    assertThat(inQueue("id=runs")).containsExactly("runs");
    assertThat(inQueue("state=Waiting")).containsExactly("waits");
    assertThat(inQueue("state=dispatched")).containsExactly("runs");
    assertThat(inQueue("state=cancelled")).containsExactly("stops");
    assertThat(inQueue("reason=exhausted")).containsExactly("dies-too", "dies");
    assertThat(inQueue("reason=exhausted&state=waiting")).isEmpty();
    assertThat(inQueue("reason=deadline")).isEmpty();
    assertThat(inQueue("error=exit-1")).containsExactly("waits");
    assertThat(inQueue("error=exit-*")).containsExactly("runs", "waits");
    assertThat(inQueue("error=connectexception")).containsExactly("dies-too", "dies");
    assertThat(inQueue("message=BY+10.0.0.2")).containsExactly("dies-too");
    assertThat(inQueue("message=1%25refused")).isEmpty();
    assertThat(inQueue("tag=red")).containsExactly("stops", "waits");
    assertThat(inQueue("tag=red&type=mail")).containsExactly("waits");
    assertThat(inQueue("key=k1")).containsExactly("waits");
    assertThat(inQueue("keyBase64=AP8%3D")).containsExactly("runs");
    assertThat(ids("group=" + group)).containsExactly("dies-too", "dies");
    assertThat(inQueue("from=1h&to=2999-01-01T00:00:00+02:00")).hasSize(5);
    assertThat(inQueue("to=1h")).isEmpty();
    assertThat(inQueue("from=2999-01-01T00:00:00Z")).isEmpty();
  }

  @Test
  void pagesOfAnySizeListEveryJobOnceNewestFirst() {
    var random = new Random(7);
    List<NewJob> jobs = new ArrayList<>();
    Admission.Round admission = bean(Admission.class).begin();
    for (int i = 0; i < 2500; i++) {
      // A few busy types and many quiet ones; a third of the jobs are dead.
      List<Header> headers =
          List.of(
              Header.of("reprise-queue", queue),
              Header.of("reprise-type", "t" + random.nextInt(1 + random.nextInt(30))),
              Header.of("reprise-id", "j" + i),
              Header.of("reprise-max-attempts", i % 3 == 0 ? "1" : "5"));
      jobs.add(
          admission.admit(
              new Payload(new byte[] {(byte) (i % 1200 == 0 ? 'a' : 'b')}, null, headers),
              () -> ""));
    }
    bean(Database.class).write(now -> bean(Acceptor.class).accept(jobs, now, job -> job));
    List<String> newestFirst = IntStream.range(0, 2500).mapToObj(i -> "j" + (2499 - i)).toList();

    assertThat(inQueue("limit=37")).isEqualTo(newestFirst);
    assertThat(inQueue("limit=1000")).isEqualTo(newestFirst);
    assertThat(inQueue("state=dead&limit=19"))
        .isEqualTo(
            newestFirst.stream().filter(id -> Integer.parseInt(id.substring(1)) % 3 == 0).toList());
    assertThat(inQueue("key=a&limit=1")).containsExactly("j2400", "j1200", "j0");
    assertThat(get("/v1/jobs?limit=3").each("id")).containsExactly("j2499", "j2498", "j2497");
  }

  @Test
  void oneTermFindsJobsByIdKeyTagOrTraceId() {
    String term = queue;
    submit("{'id': '%s'}".formatted(term));
    submit("{'id': 'keyed', 'key': '%s', 'policy': {'maxAttempts': 1}}".formatted(term));
    submit("{'id': 'tagged', 'tags': ['x', '%s']}".formatted(term));
    submit("{'id': 'both', 'key': '%s', 'tags': ['%s']}".formatted(term, term));
    submit("{'id': 'longer', 'key': '%s0', 'tags': ['%s0']}".formatted(term, term));

    assertThat(ids("limit=1&q=+" + term + "%0A")).containsExactly("both", "tagged", "keyed", term);
    assertThat(ids("state=dead&q=" + term)).containsExactly("keyed");
    assertThat(ids("id=both&q=" + term)).containsExactly("both");
    assertThat(get("/v1/dlq?q=" + term).each("id")).containsExactly("keyed");
    assertThat(get("/v1/dlq/groups?q=" + term).each("count")).containsExactly("1");
    assertThat(call(VIEWER, "GET", "/v1/jobs?q=" + term, null).each("id"))
        .containsExactly("both", "tagged", term);
    assertThat(call(VIEWER, "GET", "/v1/dlq?q=" + term, null).each("id")).isEmpty();
    assertThat(call(OUTSIDER, "GET", "/v1/jobs?q=" + term, null).each("id")).isEmpty();
    String mixed =
        PROVIDER.token(claims -> claims.claim("roles", "reprise:viewer reprise:operator:other"));
    assertThat(call(mixed, "GET", "/v1/jobs?q=" + term, null).each("id")).doesNotContain("keyed");
  }

  @Test
  void aTraceIdIsFoundInAHeaderOrAnOriginHoweverItIsPasted() {
    String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
    String parent = "00-" + trace + "-00f067aa0ba902b7-01";
    Header header = Header.of("traceparent", parent);
    String origin = "{\"topic\": \"t\", \"trace\": {\"traceparent\": \"%s\"}}";
    Header failed = Header.of("reprise-origin", origin.formatted(parent));
    publish("header", Header.of("a", "b"), header);
    publish("origin", failed);
    publish("both", header, failed);
    publish(
        "linked", header, Header.of("reprise-origin", origin.formatted(parent.replace('4', '5'))));
    publish("cut", Header.of("traceparent", "00-4bf9"), new Header("traceparent", null));

    for (String typed : List.of(trace, trace.toUpperCase(Locale.ROOT), parent)) {
      assertThat(inQueue("q=" + typed)).containsExactly("linked", "both", "origin", "header");
    }
    assertThat(inQueue("q=" + trace.replace('4', '5'))).containsExactly("linked");
    assertThat(inQueue("q=" + trace.substring(0, 16))).isEmpty();
  }

  @Test
  void aKeyOfAnyLengthIsStoredAndListsShowShortOnesToOperators() {
    var random = new Random(3);
    String huge =
        random.ints(20_000, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
    String longer = huge.substring(0, 900);
    submit("{'id': 'huge', 'key': '%s'}".formatted(huge));
    submit("{'id': 'long', 'key': '%s'}".formatted(longer));

    assertThat(inQueue("q=" + longer)).containsExactly("long");
    JsonNode listed = get("/v1/jobs?queue=" + queue).json();
    assertThat(listed.at("/items/0/key/text").asString()).isEqualTo(longer);
    assertThat(listed.at("/items/1/key").isNull()).isTrue();
    assertThat(call(VIEWER, "GET", "/v1/jobs?queue=" + queue, null).body()).doesNotContain(longer);
  }

  private void publish(String id, Header... more) {
    List<Header> headers = new ArrayList<>(List.of(more));
    headers.add(Header.of("reprise-queue", queue));
    NewJob job = bean(Admission.class).begin().admit(new Payload(null, null, headers), () -> id);
    bean(Database.class).write(now -> bean(Acceptor.class).accept(List.of(job), now, each -> each));
  }

  @ParameterizedTest
  @CsvSource({
    "stat=dead, stat",
    "state=gone, state",
    "state=dead&state=waiting, state",
    "queue=, queue",
    "reason=x, reason",
    "q=+, q",
    "limit=0, limit",
    "limit=1001, limit",
    "limit=x, limit",
    "cursor=%21, cursor",
    "cursor=YQ, cursor",
    "from=5, from",
    "from=1h&to=2h, from",
    "group=1, group",
    "error=%00, error",
    "key=a&keyBase64=YQ, key",
    "id=%ff, parameters"
  })
  void aBadParameterIsNamed(String query, String field) {
    get("/v1/jobs?" + query).expectBadField(field);
  }
}
