package dev.reprise.api.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.api.ApiTest;
import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.NewJob;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JobsIT extends ApiTest {
  @Test
  void aSubmittedJobIsReadableAtOnceWithItsBytesUnchanged() {
    String headers =
        "[{'name':'a','value':{'text':'1'}},{'name':'a','value':null},{'name':'b','value':{'base64':'AP8='}}]";
    submit(
        """
        {'id': 'j', 'type': 'charge', 'key': 'k', 'value': {'base64': '/wAB'}, 'headers': %s,
         'policy': {'backoff': '30s', 'maxAttempts': 5, 'abortOn': 'A, B'}, 'tags': ['t'], 'then': ['mail'],
         'error': {'name': 'http-503', 'message': 'connection refused'},
         'origin': {'topic': 'orders', 'offset': 7, 'timestamp': '2030-01-31T09:00:00Z'}}
        """
            .formatted(headers));

    JsonNode job = get(job("j")).expect(200);

    assertThat(job.get("state").asString()).isEqualTo("waiting");
    assertThat(job.get("status").asString())
        .matches("Attempt 1 of 5 failed: connection refused\\. Next in \\d\\d s\\.");
    assertThat(job.at("/key/text").asString()).isEqualTo("k");
    assertThat(job.at("/value/base64").asString()).isEqualTo("/wAB");
    assertThat(job.get("headers").toString()).isEqualTo(headers.replace('\'', '"'));
    assertThat(job.at("/policy/maxAttempts").intValue()).isEqualTo(5);
    assertThat(job.at("/policy/abortOn/1").asString()).isEqualTo("B");
    assertThat(job.at("/origin/timestamp").asString()).isEqualTo("2030-01-31T09:00:00Z");
    assertThat(job.at("/tags/0").asString()).isEqualTo("t");
    assertThat(Instant.parse(job.get("nextAttemptAt").asString()))
        .isAfter(Instant.parse(job.get("acceptedAt").asString()).plusSeconds(29));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "order/42",
        "a//b",
        "/a/",
        "a/../b",
        "50%",
        "%2F",
        "a;b=c",
        "a\\b",
        "a b+c",
        "a?b#c",
        "x.json",
        "ü✓",
        "a/attempts",
        "{x}"
      })
  void anyPrintableIdWorksInAPath(String id) {
    Reply created = post(jobs(), JSON.writeValueAsString(Map.of("id", id)));
    String location =
        URI.create(created.headers().firstValue("Location").orElseThrow()).getRawPath();

    assertThat(get(location).expect(200).get("id").asString()).isEqualTo(id);
    assertThat(get(job(id) + "/attempts").each("number")).containsExactly("1");
    assertThat(post(job(id) + "/cancel", null).expect(200).get("id").asString()).isEqualTo(id);
  }

  @Test
  void slashesAndSemicolonsNeedNoEncoding() {
    submit("{'id': 'order'}");
    submit("{'id': 'order;1/42'}");

    assertThat(post(jobs() + "/order;1/42/cancel", null).expect(200).get("id").asString())
        .isEqualTo("order;1/42");
    assertThat(get(jobs() + "/order").expect(200).get("state").asString()).isEqualTo("waiting");
  }

  @Test
  void aRepeatIsOneJobAndOtherContentIsAConflict() {
    submit("{'id': 'j', 'value': 'one'}");

    post(jobs(), "{'id': 'j', 'value': {'text': 'one'}}").expect(200);
    JsonNode conflict = post(jobs(), "{'id': 'j', 'value': 'two'}").expect(409);

    assertThat(conflict.get("field").asString()).isEqualTo("id");
    assertThat(get("/v1/jobs?queue=" + queue).each("id")).containsExactly("j");
  }

  @Test
  void racingSubmissionsOfOneIdMakeOneJob() {
    var calls =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(
                    () -> post(jobs(), "{'id': 'j'}").status(), task -> new Thread(task).start()))
            .limit(8)
            .toList();

    assertThat(calls.stream().map(CompletableFuture::join))
        .containsOnly(200, 201)
        .containsOnlyOnce(201);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'vaule': 'x'} | vaule
          {'value': {'text': 'a', 'base64': 'YQ=='}} | value
          {'value': {'base64': '!'}} | value
          {'value': {'amount': 5}} | value.amount
          {'value': 5} | value
          {'value': '\\ud800'} | value
          {'id': ' '} | id
          {'id': 'a\\u0000'} | id
          {'type': 'a b'} | type
          {'headers': {'a': 'b'}} | headers
          {'headers': [null]} | headers[0]
          {'headers': [{'value': 'b'}]} | headers[0].name
          {'headers': [{'name': 'Reprise-Queue'}]} | headers
          {'policy': 'nowhere'} | policy
          {'policy': {'backoff': '10'}} | backoff
          {'policy': {'maxAttempts': 2.5}} | maxAttempts
          {'policy': {'max_attempts': 2}} | policy.max_attempts
          {'attemptsMade': 1.5} | attemptsMade
          {'attemptsMade': 99999999999} | attemptsMade
          {'notBefore': 'soon'} | notBefore
          {'tags': ['a,b']} | tags
          {'origin': {}} | origin.topic
          {'id': 'a', 'id': 'b'} | body
          {'id': 'a'} {'id': 'b'} | body
          {'id':  | body
          [] | body
          null | body
          """)
  void aBadSubmissionNamesItsFieldAndStoresNothing(String body, String field) {
    Reply reply = post(jobs(), body);

    reply.expectBadField(field);
    assertThat(reply.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    get("/v1/queues/" + queue).expect(404);
  }

  @Test
  void attemptsComeOldestFirstInPagesWithTracesAndResults() {
    submit("{'id': 'j'}");
    fail("j", Failure.of(new IllegalStateException("no 17")));
    succeed("j", "done");

    JsonNode first = get(job("j") + "/attempts?limit=2").expect(200);
    JsonNode rest = get(job("j") + "/attempts?cursor=" + first.get("next").asString()).expect(200);

    assertThat(first.at("/items/1/error/stackTrace").asString())
        .startsWith("java.lang.IllegalStateException: no 17");
    assertThat(first.at("/items/1/worker").asString()).isEqualTo("worker-1");
    assertThat(rest.at("/items/0/number").intValue()).isEqualTo(3);
    assertThat(rest.at("/items/0/result/text").asString()).isEqualTo("done");
    assertThat(rest.get("next").isNull()).isTrue();
    assertThat(get(job("j")).json().get("status").asString()).isEqualTo("Succeeded on attempt 3.");
  }

  @Test
  void aJobIsDueAtTheVeryTimeAskedFor() {
    submit("{'id': 'whole', 'notBefore': '2030-01-31T09:00:00Z'}");
    submit("{'id': 'between', 'notBefore': '2030-01-31T09:00:00.0004Z'}");

    assertThat(Stream.of("whole", "between"))
        .map(id -> get(job(id)).expect(200).get("nextAttemptAt").asString())
        .containsExactly("2030-01-31T09:00:00Z", "2030-01-31T09:00:00.001Z");
  }

  @Test
  void cancelAndRunNowFollowTheJobsState() {
    submit("{'id': 'waiting', 'notBefore': '1d'}");
    submit("{'id': 'running'}");
    dispatch("running");
    submitDead("dead", "E", "m");

    JsonNode hurried = post(job("waiting") + "/run-now", null).expect(200);

    assertThat(Instant.parse(hurried.get("nextAttemptAt").asString()))
        .isBefore(Instant.now().plusSeconds(60));
    post(job("running") + "/run-now", null).expect(409);
    post(job("dead") + "/cancel", null).expect(409);
    post(job("nowhere") + "/cancel", null).expect(404);
    for (String id : List.of("waiting", "running", "running")) {
      assertThat(post(job(id) + "/cancel", null).expect(200).get("state").asString())
          .isEqualTo("cancelled");
    }
    assertThat(get("/v1/audit?queue=" + queue).each("action"))
        .startsWith("job.cancel", "job.cancel", "job.run-now", "job.submit");
  }

  @Test
  void aHeldJobSaysWhy() {
    submit("{'id': 'first', 'key': 'k', 'ordered': true, 'attemptsMade': 0}");
    submit("{'id': 'second', 'key': 'k', 'ordered': true, 'attemptsMade': 0}");

    assertThat(get("/v1/jobs?queue=" + queue).each("held"))
        .containsExactly("behind-another-job", "no-worker");
    call(ADMIN, "PATCH", "/v1/queues/" + queue, "{'paused': true}").expect(200);
    assertThat(get(job("first")).json().get("status").asString())
        .isEqualTo("Not run yet. Held: the queue is paused.");
  }

  @Test
  void aFollowOnJobIsLinkedBothWays() {
    submit("{'id': 'fetch'}");
    NewJob next =
        bean(Admission.class)
            .begin()
            .admit(
                new Payload(null, null, List.of(Header.of("reprise-queue", queue))),
                () -> "process")
            .following(serial("fetch"));
    bean(Database.class).write(now -> bean(Acceptor.class).accept(List.of(next), now, job -> job));

    assertThat(get(job("fetch")).json().at("/following/id").asString()).isEqualTo("process");
    assertThat(get(job("process")).json().at("/previous/id").asString()).isEqualTo("fetch");
  }
}
