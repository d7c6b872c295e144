package dev.reprise.api.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.policy.Failure;
import dev.reprise.store.replay.ReplaySteps;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What pages say of things that are going wrong, and of input that they cannot take. */
class ConsoleStatesIT extends ConsoleTest {
  private final String queuePage = "/console/queues/" + queue;

  @BeforeEach
  void signInAsAdmin() {
    signIn(ADMIN);
  }

  @Test
  void aQueueWhoseAttemptsFailSaysSoAndWithWhat() {
    List.of("a", "b")
        .forEach(id -> {
          submit("{'id': '" + id + "', 'notBefore': '1h'}");
          fail(id, Failure.named("java.net.ConnectException", "no route"));
        });
    POSTGRES.execute(
        """
        update reprise.queue set workers = 1 where name = 'Q';
        insert into reprise.queue_activity select 'Q', step, start - 9 * step, 0, 1, 9, 0, 0 from reprise.chart_step
        """
            .replace("Q", queue));

    assertThat(page(queuePage))
        .contains(
            "badge failing", ">90%<", "ConnectException</code> no route", "ConnectException\">2<");
    signIn(VIEWER);
    assertThat(page(queuePage)).contains("ConnectException").doesNotContain("no route");
  }

  @Test
  void anUnusedQueueWarnsOfNothing() {
    call(ADMIN, "PATCH", "/v1/queues/" + queue, "{}").expect(200);

    POSTGRES.execute("update reprise.lane set created_at = 'epoch' where queue = '" + queue + "'");

    assertThat(page(queuePage)).contains("badge idle");
    assertThat(page("/console")).doesNotContain(queue);
  }

  @Test
  void aReplayThatCanOnlyRefuseIsForetoldAndNotCalledCompleted() {
    submit("{'id': 'j', 'policy': {'deadline': '2020-01-01T00:00:00Z'}}");
    String dryRun = page("/console/dlq/replay?queue=" + queue);
    assertThat(dryRun).contains("would refuse 1 of the 1 job", "deadline: it passed");

    assertThat(runReplay(dryRun)).contains("badge refused");
  }

  @Test
  void aTimelineSaysWhoDidWhatAndAnEditShowsBothVersions() {
    submitDead("j", "E", "m");
    String replay = runReplay(page("/console/dlq/replay?queue=" + queue));
    String id = get("/v1/dlq/replays").each("id").getFirst();
    assertThat(replay).contains("/console/jobs?replay=" + id);
    assertThat(get("/v1/jobs?state=waiting&replay=" + id).each("id")).containsExactly("j");
    assertThat(page(queuePage + "/job/edit?id=j"))
        .contains("Only a dead or cancelled job can be edited");
    call(OPERATOR, "POST", "/v1/jobs/cancel", "{'filter': {'queue': '" + queue + "'}}").expect(200);
    post(job("j") + "/replay", "{'value': 'mended'}").expect(200);

    assertThat(page(jobPage("j")))
        .containsSubsequence(
            "Edited and replayed",
            "Cancelled<",
            "by operator",
            "in replay " + id,
            "Attempt 1 failed",
            "As accepted",
            "value of j",
            "Now",
            "mended");
    assertThat(page("/console/audit?queue=" + queue))
        .contains("edited: value", "filter (queue: " + queue + ")");
  }

  @Test
  void thePlotKeepsToTheDeadline() {
    assertThat(page("/console/policy?jitter=full&deadline=1h")).contains("0 ms to 60 min");
    assertThat(page("/console/policy?deadline=2020-01-01T00:00:00Z")).contains("up to 0,");
    assertThat(page("/console/policy?backoff=150m&jitter=none")).contains("attempt 1: 2 h 30 min");
  }

  @Test
  void badInputStaysInItsForm() {
    submit("{'id': 'j', 'value': '[1]', 'policy': {'maxAttempts': 1}}");
    String edit = queuePage + "/job/edit";

    html(sendForm(queuePage + "/limits", "maxInFlight", " 1e3 "), 200);
    assertThat(get("/v1/queues/" + queue).json().get("maxInFlight").asInt()).isEqualTo(1000);
    assertThat(
            html(sendForm(queuePage + "/limits", "maxInFlight", "1,5", "ratePerSecond", "7"), 400))
        .contains("is not a whole number", "value=\"1,5\"", "value=\"7\"");
    assertThat(html(open("/console/audit?queue=a+b"), 400))
        .contains("<h1>Audit log</h1>", "value=\"a b\"");
    page("/console/dlq?reason=Not+retryable");
    assertThat(html(sendForm(edit, "id", "j", "value", "[1]", "headers", "[null]"), 400))
        .contains("headers", "[null]</textarea>");
    assertThat(html(sendForm(edit, "id", "j", "value", "[1", "headers", "[]"), 400))
        .contains("was JSON, and now breaks at line 1");
    html(sendForm(edit, "id", "j", "value", "[1", "headers", "[]", "notJson", "on"), 200);
  }

  @Test
  void aJobsFormThatIsSentTwiceActsOnceAndShowsNoError() {
    submitDead("j", "E", "m");
    String dead = field(page(jobPage("j")), "version");
    for (int click = 0; click < 2; click++) {
      assertThat(
              html(
                  sendForm(
                      queuePage + "/job/edit",
                      "id",
                      "j",
                      "version",
                      dead,
                      "value",
                      "v",
                      "headers",
                      "[]"),
                  200))
          .contains("Replayed.");
    }
    String waiting = field(page(jobPage("j")), "version");
    sendForm(queuePage + "/job/run-now", "id", "j", "version", waiting);
    fail("j", Failure.named("E", "m"));

    assertThat(html(sendForm(queuePage + "/job/run-now", "id", "j", "version", waiting), 200))
        .contains("Nothing more was done");
    assertThat(get("/v1/audit?queue=" + queue).each("action"))
        .containsOnlyOnce("job.replay", "job.run-now");
  }

  /** Starts the dry run's replay, steps it to its end, and gives its page. */
  private String runReplay(String dryRun) {
    html(sendForm("/console/dlq/replay", "selection", field(dryRun, "selection")), 200);
    String id = get("/v1/dlq/replays").each("id").getFirst();
    await()
        .until(() -> {
          bean(ReplaySteps.class).step(Long.parseLong(id), _ -> 10);
          return get("/v1/dlq/replays/" + id).json().get("state").asString().equals("completed");
        });
    return page("/console/replays/" + id);
  }
}
