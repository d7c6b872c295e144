package dev.reprise.api.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.api.ApiTest;
import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Grant;
import dev.reprise.api.access.Role;
import dev.reprise.api.job.Filter;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.NewJob;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ContentFiltersIT extends ApiTest {
  private static final String DISCARD = "/v1/dlq/discard";
  private static final String REPLAYS = "/v1/dlq/replays";
  private static final String CANCEL = "/v1/jobs/cancel";

  /** Stores jobs named by their numbers. Those with one attempt allowed are dead. */
  private void store(int first, int count, int maxAttempts, IntFunction<String> value) {
    Admission.Round admission = bean(Admission.class).begin();
    List<NewJob> jobs =
        IntStream.range(first, first + count)
            .mapToObj(n -> {
              List<Header> headers =
                  List.of(
                      Header.of("reprise-queue", queue),
                      Header.of("reprise-max-attempts", "" + maxAttempts),
                      Header.of("tenant", "t" + n % 2));
              return admission.admit(
                  new Payload(("k" + n).getBytes(UTF_8), value.apply(n).getBytes(UTF_8), headers),
                  () -> "" + n);
            })
            .toList();
    bean(Database.class).write(now -> bean(Acceptor.class).accept(jobs, now, job -> job));
  }

  /** Four dead orders, a dead job that is no order, and the same again waiting. */
  private void storeOrders() {
    IntFunction<String> order =
        n ->
            n % 5 == 4
                ? "plain text"
                : "{\"n\": %d, \"cents\": %d, \"name\": \"Ada %d\"}".formatted(n, n % 5 * 100, n);
    store(0, 5, 1, order);
    store(5, 5, 5, order);
  }

  private String body(String where, String more) {
    return "{'filter': {'queue': '%s', 'where': '%s'}%s}".formatted(queue, where, more);
  }

  private static String selected(JsonNode dryRun) {
    return "{'selection': '" + dryRun.get("selection").asString() + "'}";
  }

  private List<String> ids(String list, String filter) {
    List<String> ids = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      Reply page = get(list + "?queue=" + queue + "&" + filter + cursor);
      ids.addAll(page.each("id"));
      JsonNode next = page.json().get("next");
      cursor = next.isNull() ? null : "&cursor=" + next.asString();
    }
    return ids;
  }

  @Test
  void listsAndGroupsTakeEachContentFilter() {
    storeOrders();
    String where = "where=" + encoded("value.cents >= 200");

    assertThat(ids("/v1/jobs", where)).containsExactly("8", "7", "3", "2");
    assertThat(ids("/v1/jobs", where + "&state=waiting&header=tenant:t1")).containsExactly("7");
    assertThat(ids("/v1/jobs", "contains=ada+1")).containsExactly("1");
    assertThat(ids("/v1/jobs", "header=other")).isEmpty();
    assertThat(ids("/v1/jobs", "q=k8&" + where)).containsExactly("8");
    assertThat(ids("/v1/dlq", where + "&limit=1")).containsExactlyInAnyOrder("2", "3");
    assertThat(get("/v1/dlq/groups?queue=" + queue + "&" + where).each("count"))
        .containsExactly("2");
    assertThat(get("/v1/jobs?queue=" + queue + "&" + where).json().get("scan").toString())
        .isEqualTo("{\"scanned\":10,\"notApplicable\":2,\"total\":10}");
  }

  @Test
  void bulkCallsActOnTheMatchesAloneAndRecordNoText() {
    storeOrders();

    for (String path : List.of(REPLAYS, DISCARD, CANCEL)) {
      JsonNode dryRun = post(path, body("value.cents >= 200", ", 'dryRun': true")).expect(200);
      assertThat(List.of(dryRun.get("matched").asInt(), dryRun.get("notApplicable").asInt()))
          .as(path)
          .containsExactly(2, 1);
    }
    assertThat(get("/v1/dlq/export?queue=" + queue + "&contains=Ada+3").body().lines())
        .singleElement()
        .asString()
        .contains("Ada 3");
    assertThat(post(REPLAYS, body("value.cents == 100", "")).expect(201).get("matched").asInt())
        .isOne();
    post(DISCARD, body("value.cents >= 200", "")).expect(200);
    post(CANCEL, body("value.cents >= 200", "")).expect(200);

    assertThat(ids("/v1/dlq", "")).containsExactlyInAnyOrder("0", "1", "4");
    assertThat(ids("/v1/jobs", "state=cancelled")).containsExactly("8", "7");
    assertThat(get("/v1/audit?queue=" + queue).body() + get(REPLAYS).body())
        .contains("\"where\":\"(hidden)\"")
        .doesNotContain("value.cents", "Ada");
  }

  @Test
  void aSelectionHoldsWhatItsScanFoundAndGrantsNothing() {
    storeOrders();
    JsonNode dryRun =
        post(DISCARD, "{'filter': {'contains': 'Ada', 'header': 'tenant'}, 'dryRun': true}")
            .expect(200);
    store(10, 1, 1, _ -> "Ada, later");
    post(job("0") + "/replay", null).expect(200);

    assertThat(call(OUTSIDER, "POST", DISCARD, selected(dryRun)).expect(200).get("matched").asInt())
        .isZero();
    post(DISCARD, selected(dryRun)).expect(200);

    assertThat(ids("/v1/jobs", "to=0s&header=tenant"))
        .containsExactly("10", "9", "8", "7", "6", "5", "4", "0");
  }

  @Test
  void aScanOfManyBatchesAndSizesFindsEachMatchOnce() {
    String padding = "x".repeat(1_500_000);
    store(
        0, 5000, 1, n -> "{\"n\": %d, \"pad\": \"%s\"}".formatted(n, n % 400 == 1 ? padding : ""));
    String where = "value.n % 10 != 0";
    List<String> expected =
        IntStream.range(0, 5000).filter(n -> n % 10 != 0).mapToObj(n -> "" + n).toList();

    assertThat(ids("/v1/jobs", "limit=1000&where=" + encoded(where)))
        .isEqualTo(expected.reversed());
    assertThat(ids("/v1/dlq", "where=" + encoded("value.n % 2400 == 1")))
        .containsExactly("1", "2401", "4801");
    JsonNode scan = post("/v1/scans", body(where, ", 'among': 'Dead'")).expect(200);
    while (!scan.get("done").asBoolean()) {
      scan = post("/v1/scans", selected(scan)).expect(200);
    }

    assertThat(Stream.of("scanned", "total", "matched").map(scan::get).map(JsonNode::asInt))
        .containsExactly(5000, 5000, 4500);
    assertThat(post(DISCARD, selected(scan)).expect(200).get("matched").asInt()).isEqualTo(4500);
    assertThat(ids("/v1/dlq", "limit=1000")).hasSize(500).allMatch(id -> id.endsWith("0"));
  }

  @Test
  void anUnfinishedScanSelectsNothingUntilItIsTakenToItsEnd() {
    storeOrders();
    var admin = new Caller("admin", List.of(new Grant(Role.ADMIN, List.of(queue))));
    var filter = JSON.readValue("{\"contains\": \"Ada\"}", Filter.class);
    Selection begun =
        bean(Scans.class)
            .start(admin, bean(Selections.class).fresh(admin, Among.UNFINISHED, filter));
    String body = "{'selection': '" + begun.encode() + "'}";

    post(CANCEL, body).expectBadField("selection");
    call(VIEWER, "POST", "/v1/scans", body).expect(403);
    post("/v1/scans", body).expect(200);
    post("/v1/scans", body).expect(200);

    post(DISCARD, body).expectBadField("selection");
    assertThat(post(CANCEL, body).expect(200).get("matched").asInt()).isEqualTo(4);
  }

  @Test
  void aBadFilterIsNamedAndAViewerMayUseNone() {
    for (String list : List.of("/v1/jobs?", "/v1/dlq?", "/v1/dlq/groups?", "/v1/dlq/export?")) {
      get(list + "where=" + encoded("value.cents >")).expectBadField("where");
      get(list + "contains=+").expectBadField("contains");
      for (String filter : List.of("header=h", "contains=a", "where=true")) {
        call(VIEWER, "GET", list + filter, null).expect(403);
      }
    }
    assertThat(post(CANCEL, body("value.a == == 1", "")).expect(400).get("detail").asString())
        .contains("column 12");
    post("/v1/scans", "{'among': 'some'}").expectBadField("among");
    post("/v1/scans", "{}").expectBadField("among");
  }
}
