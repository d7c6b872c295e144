package dev.reprise.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.RepriseEngine;
import dev.reprise.bench.engine.Shape;
import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.Waits;
import dev.reprise.policy.RetryPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A bulk replay that edits every job's value. No peer can do that. */
final class Mend implements Workload {
  private static final Headline RATE = Headline.highest("mended and replayed, jobs/s");
  private static final RetryPolicy ONCE = RetryPolicy.builder().maxAttempts(1).build();
  private static final String REPLAYS = "/v1/dlq/replays";
  private static final Map<String, Object> EDIT =
      Map.of(
          "setFields",
          Map.of("/status", "value.status.upperAscii()", "/total", "value.price"),
          "removeFields",
          List.of("/price"));

  /** What follows the fields that are edited, and brings a value to about 1 KB. */
  private static final String REST =
      IntStream.range(0, 12)
          .mapToObj(line ->
              "{\"sku\": \"sku-"
                  + line
                  + "\", \"batch\": 9007199254740993, \"kg\": 0.250, \"gift\": false}")
          .collect(joining(", ", "\"customer\": {\"id\": \"c-7\"}, \"lines\": [", "]"));

  @Override
  public Plan plan() {
    return new Plan(
        "mend",
        "20,000 dead JSON jobs of 1 KB are replayed with one field changed and one moved",
        List.of(Engine.REPRISE),
        RATE,
        4,
        3);
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(setup);
  }

  private static String before(int job) {
    return "{\"order\": " + job + ", \"status\": \"paid\", \"price\": 12.50, " + REST + "}";
  }

  private static String after(int job) {
    return "{\"order\": " + job + ", \"status\": \"PAID\", " + REST + ",\"total\":12.50}";
  }

  private static final class Rounds implements Contender {
    private final int jobs;
    private final RepriseEngine engine;
    private final Reprise client;
    private final Set<Integer> awaited = ConcurrentHashMap.newKeySet();
    private final AtomicInteger wrong = new AtomicInteger();
    private int first;

    Rounds(Setup setup) {
      jobs = setup.scaled(20_000);
      Shape shape = Shape.of(1, Duration.ZERO);
      engine =
          (RepriseEngine) Engine.start(Engine.REPRISE, setup, shape, Handler.instant(this::run));
      client = Reprise.connect(setup.kafka(), setup.topicPrefix());
    }

    private void run(byte[] value) {
      String text = new String(value, UTF_8);
      int job = Integer.parseInt(text.substring(text.indexOf(' ') + 1, text.indexOf(',')));
      if (!text.equals(after(job)) || !awaited.remove(job)) {
        wrong.incrementAndGet();
      }
    }

    @Override
    public Figures round(boolean warmUp) {
      fill();
      long start = System.nanoTime();
      JsonNode dryRun = post("dryRun", true);
      double dryRunMillis = (System.nanoTime() - start) / 1e6;
      if (dryRun.at("/trial/tried").asInt() != jobs || dryRun.get("wouldRefuse").asInt() != 0) {
        throw new IllegalStateException("The dry run gave " + dryRun.get("trial"));
      }

      start = System.nanoTime();
      post("selection", dryRun.get("selection").asString());
      Waits.until("the mended jobs to run", () -> awaited.isEmpty() || wrong.get() > 0);
      engine.awaitRecorded();
      double seconds = (System.nanoTime() - start) / 1e9;
      if (wrong.get() > 0) {
        throw new IllegalStateException(wrong + " runs had the wrong bytes, or were repeats");
      }
      return Figures.of(RATE.label(), jobs / seconds).and("dry run of all, ms", dryRunMillis);
    }

    private void fill() {
      List<CompletableFuture<?>> sent = new ArrayList<>();
      for (int job = first; job < first + jobs; job++) {
        awaited.add(job);
        sent.add(
            client.submit(
                FailedJob.of("default", "default", before(job))
                    .id("order-" + job)
                    .policy(ONCE)
                    .cause("UnknownStatus", "no such status")));
      }
      first += jobs;
      sent.forEach(CompletableFuture::join);
      Waits.until("every job to die", () -> engine.tables().counts().dead() == jobs);
    }

    private JsonNode post(String field, Object value) {
      Map<String, Object> request = new HashMap<>(EDIT);
      request.put(field, value);
      return requireNonNull(
          engine.rest().post().uri(REPLAYS).body(request).retrieve().body(JsonNode.class));
    }
  }
}
