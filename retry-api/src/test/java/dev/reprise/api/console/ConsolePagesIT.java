package dev.reprise.api.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.Failure;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ConsolePagesIT extends ConsoleTest {
  @BeforeEach
  void signInAsAdmin() {
    signIn(ADMIN);
  }

  private String queuePage() {
    return "/console/queues/" + queue;
  }

  @Test
  void usersTextStaysTextOnEveryPage() {
    String markup = "<b id=x>[[${7*191}]]__${7*191}__";
    submit(
        """
        {'id': 'M', 'key': 'M', 'value': '[\\'M\\']', 'headers': [{'name': 'M', 'value': 'M'}], 'tags': ['M'],
         'origin': {'topic': 'M', 'group': 'M'}, 'policy': {'maxAttempts': 1},
         'error': {'name': 'M', 'message': 'M', 'stackTrace': 'M'}}
        """
            .replace("M", markup));
    String asked = encoded(markup);

    assertThat(
            List.of(
                jobPage(markup),
                queuePage() + "/job/edit?id=" + asked,
                queuePage() + "/job?id=x" + asked,
                "/console/jobs?id=" + asked,
                "/console/jobs?queue=" + asked,
                "/console/jobs?q=" + asked,
                "/console/jobs/erase?q=" + asked,
                "/console/dlq?where=" + asked,
                "/console/dlq?tag=" + asked,
                "/console/dlq/jobs?key=" + asked,
                "/console/policy?jitter=1s&name=" + asked,
                "/console/audit?queue=" + queue))
        .allSatisfy(path ->
            assertThat(open(path).body())
                .contains("&lt;b id=x&gt;[[${7*191}]]")
                .doesNotContain("<b id=x>", "[[1337", "]]1337"));
    assertThat(html(sendForm(queuePage() + "/job/replay", "id", markup), 200))
        .contains("Replayed.");
  }

  @Test
  void aContentFilterLeadsFromGroupsThroughADryRunToADiscard() {
    List.of("a", "b").forEach(id -> submitDead(id, "E", "m"));
    String filter = "?queue=" + queue + "&contains=of+a";

    assertThat(page("/console/dlq" + filter))
        .contains("Searched 2 jobs", ">a</a>")
        .doesNotContain(">b</a>");
    assertThat(page("/console/dlq/jobs" + filter)).contains(">a</a>").doesNotContain(">b</a>");
    assertThat(page("/console/dlq/replay?where=value.n==1&queue=" + queue))
        .contains("could not be applied to 2 jobs");
    assertThat(html(open("/console/dlq/replay?where=value.n=="), 400))
        .contains("where: at column", "aria-invalid");
    String selection = field(page("/console/dlq/replay" + filter), "selection");

    assertThat(html(sendForm("/console/dlq/discard", "selection", selection), 200))
        .contains("Discarded 1 job.");
    assertThat(get("/v1/dlq?queue=" + queue).each("id")).containsExactly("b");
  }

  @Test
  void aQueuesPageChartsItsActivityAndWorksItsControls() {
    submitDead("j", "E", "m");
    POSTGRES.execute(
        "insert into reprise.queue_activity select '%s', step, start - 3 * step, 5, 17, 4, 1, 250 from reprise.chart_step"
            .formatted(queue));

    assertThat(page(queuePage()))
        .contains("17 succeeded, 4 failed", "250 ms late", "UTC: 1 accepted");
    for (String range : List.of("6h", "24h")) {
      assertThat(page(queuePage() + "?range=" + range))
          .contains("17 succeeded, 4 failed", "UTC: 1 accepted");
    }
    sendForm(queuePage() + "/pause", "paused", "true");
    html(
        sendForm(
            queuePage() + "/limits", "ratePerSecond", "2.5", "maxInFlight", "", "enabled", "on"),
        200);

    JsonNode view = get("/v1/queues/" + queue).json();
    assertThat(view.get("paused").booleanValue()).isTrue();
    assertThat(view.get("ratePerSecond").doubleValue()).isEqualTo(2.5);
    assertThat(view.at("/breaker/enabled").booleanValue()).isTrue();
    assertThat(page("/console")).contains(queue, "badge paused");
    assertThat(html(sendForm(queuePage() + "/limits", "maxInFlight", "0"), 400))
        .contains("maxInFlight: must be from 1");
  }

  @Test
  void aValueIsShownAsJsonWithItsNumbersIntactOrAsHex() {
    submit("{'id': 'json', 'value': '{\\'n\\':1.10,\\'n\\':12345678901234567890}'}");
    submit("{'id': 'binary', 'value': {'base64': 'AP9B'}}");

    assertThat(page(jobPage("json")))
        .contains("  &quot;n&quot;: 1.10,\n  &quot;n&quot;: 12345678901234567890");
    assertThat(page(jobPage("json") + "&form=hex")).contains("0000  7b 22 6e");
    assertThat(page(jobPage("binary") + "&form=json")).containsPattern("00 ff 41 +\\.\\.A");
  }

  @Test
  void aLongHistoryShowsItsLatestAttemptsFirst() {
    submit("{'id': 'j', 'policy': {'maxAttempts': 99}}");
    IntStream.range(0, 30).forEach(i -> fail("j", Failure.named("E", "m")));

    assertThat(page(jobPage("j")))
        .containsSubsequence("Attempt 32<", "Attempt 31 failed", "Attempt 7 failed", "upTo=6")
        .doesNotContain("Attempt 6 failed");
    assertThat(page(jobPage("j") + "&upTo=6"))
        .containsSubsequence("Attempt 6 failed", "Attempt 1 failed", "Accepted")
        .doesNotContain("Attempt 7 failed");
  }

  @Test
  void editingChangesOnlyWhatWasEdited() {
    submit("{'id': 'j', 'value': 'a\\r\\nb', 'policy': {'maxAttempts': 1}}");
    String edit = queuePage() + "/job/edit";
    assertThat(page(edit + "?id=j")).contains("\nYQ0KYg==</textarea>");

    String refused = html(sendForm(edit, "id", "j", "value", "typed", "headers", "{"), 400);
    html(
        sendForm(
            edit,
            "id",
            "j",
            "value",
            "YQ0KYg==",
            "base64",
            "on",
            "headers",
            "[{\"name\": \"h\", \"value\": \"1\"}]",
            "maxAttempts",
            "3"),
        200);

    assertThat(refused).contains("headers: must be JSON", "\ntyped</textarea>");
    JsonNode job = get(job("j")).json();
    assertThat(job.at("/value/text").asString()).isEqualTo("a\r\nb");
    assertThat(job.at("/headers/0/name").asString()).isEqualTo("h");
    assertThat(job.at("/policy/maxAttempts").intValue()).isEqualTo(3);
  }

  @Test
  void anEditedValueKeepsItsSpacesAndGainsNoCarriageReturns() {
    submitDead("j", "E", "m");

    sendForm(queuePage() + "/job/edit", "id", "j", "value", " one\r\ntwo\r\n", "headers", "[]");

    assertThat(get(job("j")).json().at("/value/text").asString()).isEqualTo(" one\ntwo\n");
  }

  @Test
  void aGroupLeadsToADryRunAndThenToAReplayOrADiscard() {
    String mended = submitDead("a", "Refused", "by 10.0.0.1").get("group").asString();
    submitDead("b", "Refused", "by 10.0.0.2");
    String hopeless = submitDead("c", "Declined", "no").get("group").asString();

    assertThat(page("/console/dlq?queue=" + queue))
        .contains("/console/dlq/replay?queue=" + queue + "&amp;group=" + mended);
    String dryRun = page("/console/dlq/replay?group=" + mended);
    String toReplay = field(dryRun, "selection");
    String toDiscard = field(page("/console/dlq/replay?group=" + hopeless), "selection");
    submitDead("d", "Refused", "by 10.0.0.3");
    submitDead("e", "Declined", "no");

    assertThat(dryRun).contains("Replay 2 jobs", "dead-jobs.jsonl?selection=" + toReplay);
    assertThat(page("/console/dlq/dead-jobs.jsonl?selection=" + toReplay).lines()).hasSize(2);
    assertThat(
            html(
                sendForm("/console/dlq/replay", "selection", toReplay, "headerValue", "typed"),
                400))
        .contains("headerName: is required", "value=\"typed\"");
    for (int click = 0; click < 2; click++) {
      assertThat(
              html(
                  sendForm("/console/dlq/replay", "selection", toReplay, "ratePerSecond", "5"),
                  200))
          .contains("0 of 2 jobs replayed", "5 per second");
      assertThat(html(sendForm("/console/dlq/discard", "selection", toDiscard), 200))
          .contains("Discarded 1 job.");
    }
    assertThat(get("/v1/audit?queue=" + queue).each("action")).containsOnlyOnce("replay.start");
    assertThat(page("/console/replays")).contains(">Refused by …</a>", "group=" + mended);
    String replay = "/console/replays/" + get("/v1/dlq/replays").each("id").get(0);
    assertThat(sendForm(replay + "/pause").body()).contains("badge paused");
    assertThat(sendForm(replay + "/pace", "ratePerSecond", "7").body()).contains("badge paused");
    assertThat(sendForm(replay + "/resume").body())
        .contains("badge held", "no worker handles", "7 per second")
        .doesNotContain("to go");
    assertThat(sendForm(replay + "/cancel").body()).contains("badge cancelled");
  }

  @Test
  void thePolicyEditorPlotsSavesAndDeletes() {
    assertThat(page("/console/policy?backoff=" + encoded("steps(2x10s, 2x1m)")))
        .contains("After attempt 3: 60 s", "2 min");
    assertThat(html(sendForm("/console/policy", "name", queue, "backoff", "10"), 400))
        .contains("no unit", "value=\"10\"");

    html(sendForm("/console/policy", "name", queue, "backoff", "10s", "jitter", ""), 200);

    assertThat(page("/console/policy?name=" + queue)).contains("value=\"10s\"");
    html(sendForm("/console/policy/delete", "name", queue), 200);
    get("/v1/policies/" + queue).expect(404);
  }

  @Test
  void anErrorsClassIsShownByItsSimpleName() {
    var show = new Show(Instant.EPOCH);

    assertThat(
            Stream.of("com.shop.Gateway$Declined", "java.io.IOException", "http-503", "a.b")
                .map(show::simple))
        .containsExactly("Declined", "IOException", "http-503", "a.b");
  }

  @Test
  void aMissingPageSaysSo() {
    assertThat(html(open("/console/nowhere"), 404)).contains("There is no page at this address");
    assertThat(page("/")).startsWith("<!DOCTYPE html>").contains("<h1>Overview</h1>");
  }
}
