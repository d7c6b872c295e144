package dev.reprise.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Gathers the jobs' stories from the producer, the journals, the operator and REST. */
record Evidence(Plan plan, Load load, Operator operator, Rest api) {
  /** Two calls for each job would take longer than the run. */
  private static final int SAMPLE = 400;

  List<Story> stories(Verdict verdict) throws IOException {
    Map<String, Standing> listed = new HashMap<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = api.get("/v1/jobs?limit=1000" + cursor);
      for (JsonNode job : page.path("items")) {
        String name = job.path("queue").asString() + "/" + job.path("id").asString();
        verdict.breachIf(
            listed.put(name, Standing.of(job)) != null,
            Breach.WRONG_END,
            "%s is listed twice",
            name);
      }
      cursor = page.path("next").isString() ? "&cursor=" + page.path("next").asString() : null;
    }
    Map<Integer, List<Run>> runs =
        Journal.readAll(plan.folder()).stream().collect(groupingBy(Run::job));
    List<Story> stories = new ArrayList<>();
    for (int job : new TreeSet<>(load.receipts().keySet())) {
      Script script = Script.of(plan.seed(), job);
      stories.add(
          new Story(
              script,
              requireNonNull(load.receipts().get(job)),
              runs.getOrDefault(job, List.of()),
              operator.cancels.get(job),
              operator.replays.get(job),
              operator.sightings.get(job),
              listed.remove(script.queue() + "/" + script.id())));
    }
    listed.forEach((name, job) ->
        verdict.breachIf(true, Breach.WRONG_END, "%s, %s, was never sent", name, job));
    return stories;
  }

  /** Reads the bytes and the history of some jobs: half of them ones that met a fault or a race. */
  void inspect(List<Story> stories, Verdict verdict) {
    List<Story> readable =
        new ArrayList<>(
            stories.stream()
                .filter(s -> s.standing() != null && s.script().fate() != Script.Fate.INVALID)
                .toList());
    Collections.shuffle(readable, new Random(plan.seed()));
    Stream<Story> eventful =
        readable.stream()
            .filter(
                s -> s.cancel() != null || s.replay() != null || s.repeats().findAny().isPresent());
    int half = Math.min(SAMPLE, stories.size() / 50) / 2;
    Stream.concat(eventful.limit(half), readable.stream().limit(half))
        .forEach(story -> inspect(story, verdict));
  }

  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  private void inspect(Story story, Verdict verdict) {
    Script script = story.script();
    JsonNode job = api.get(script.path());
    List<Header> headers = new ArrayList<>();
    job.path("headers")
        .forEach(h -> headers.add(new Header(h.path("name").asString(), bytes(h.path("value")))));
    var stored = new Payload(bytes(job.path("key")), bytes(job.path("value")), headers);
    verdict.breachIf(
        !stored.equals(script.payload()), Breach.BYTES_CHANGED, "%s over REST", script);

    List<String> history = new ArrayList<>();
    for (JsonNode attempt : api.get(script.path() + "/attempts").path("items")) {
      history.add(attempt.path("number").asInt() + " " + attempt.path("outcome").asString());
    }
    List<String> expected =
        IntStream.rangeClosed(1, job.path("attempts").asInt())
            .mapToObj(n -> n + " " + outcome(script, n))
            .toList();
    // An attempt that ends after its job was cancelled is not put to the policy's rules.
    if (story.cancel() != null && script.fate() == Script.Fate.IGNORED) {
      history.replaceAll(
          line -> expected.contains(line) ? line : line.replace("failed", "ignored"));
    }
    verdict.breachIf(
        !history.equals(expected), Breach.MISRECORDED, "%s has the history %s", script, history);
  }

  private static String outcome(Script script, int attempt) {
    boolean failed = attempt < script.lastAttempt() || script.fate().state.startsWith("dead");
    return failed ? "failed" : script.fate().state;
  }

  private static byte @Nullable [] bytes(JsonNode json) {
    if (json.has("text")) {
      return json.path("text").asString().getBytes(UTF_8);
    }
    return json.has("base64") ? Base64.getDecoder().decode(json.path("base64").asString()) : null;
  }
}
