package dev.reprise.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Setup;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.RepriseEngine;
import dev.reprise.bench.engine.Shape;
import dev.reprise.bench.engine.Values;
import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.Waits;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Fills the DLQ through Kafka, then works on it through REST as an operator would. */
final class DlqRound {
  static final Headline SPEED = Headline.highest("unlimited replay, jobs/s");
  private static final int RATE = 2000;
  private static final int BATCH = 10_000;
  private static final Duration BETWEEN_LIVE_JOBS = Duration.ofMillis(20);

  private final Setup setup;
  private final RepriseEngine engine;
  private final int jobs;
  private final LongAdder runs = new LongAdder();
  private final LongAccumulator firstRun = new LongAccumulator(Math::min, Long.MAX_VALUE);
  private final LongAccumulator lastRun = new LongAccumulator(Math::max, Long.MIN_VALUE);
  private final Map<Integer, Instant> liveDue = new ConcurrentHashMap<>();
  private final Latencies liveLateness = new Latencies();

  DlqRound(Setup setup) {
    this.setup = setup;
    jobs = setup.scaled(10_000) * 100;
    engine =
        (RepriseEngine)
            Engine.start(
                Engine.REPRISE,
                setup,
                Shape.of(1, Duration.ofSeconds(1)),
                Handler.instant(this::handle));
  }

  Figures run() {
    fill();
    Figures figures =
        Figures.of(
                "groups, ms",
                slowest(() -> expect("groups", 3, get("/v1/dlq/groups").get("items").size())))
            .and("dry run of all, ms", slowest(() -> dryRun(Map.of(), jobs)))
            .and(
                "dry run of the largest group, ms",
                slowest(() -> dryRun(Map.of("error", "CardDeclined"), jobs / 100 * 68)));
    export(figures);

    int few = jobs / 50;
    replay(Map.of("filter", Map.of("error", "http-503"), "ratePerSecond", RATE), few, () -> {});
    double rate = (few - 1) / ((lastRun.get() - firstRun.get()) / 1e9);
    figures.and("replay set to " + RATE + "/s, jobs/s", rate);

    int many = jobs / 10 * 3;
    var live = new AtomicInteger(jobs);
    double seconds =
        replay(
            Map.of("filter", Map.of("error", "IOException")),
            many,
            () -> submitLive(live.getAndIncrement()));
    Waits.until("the live jobs", liveDue::isEmpty);
    return figures
        .and(SPEED.label(), many / seconds)
        .and("live jobs meanwhile, p99 lateness, ms", liveLateness.percentile(99));
  }

  private void handle(byte[] value) {
    Instant due = liveDue.get(Values.jobOf(value));
    if (due == null) {
      runs.increment();
      firstRun.accumulate(System.nanoTime());
      lastRun.accumulate(System.nanoTime());
    } else {
      liveLateness.recordNanos(Math.max(0, Duration.between(due, Instant.now()).toNanos()));
      liveDue.remove(Values.jobOf(value));
    }
  }

  private void submitLive(int job) {
    Instant due = Instant.now().plusSeconds(1);
    liveDue.put(job, due);
    engine.schedule(Values.of(job, Values.USUAL_SIZE), due);
  }

  private void fill() {
    RetryPolicy once = RetryPolicy.builder().maxAttempts(1).build();
    try (Reprise client = Reprise.connect(setup.kafka(), setup.topicPrefix())) {
      for (int first = 0; first < jobs; first += BATCH) {
        CompletableFuture.allOf(
                IntStream.range(first, Math.min(first + BATCH, jobs))
                    .mapToObj(job ->
                        FailedJob.of("default", "default", Values.of(job, Values.USUAL_SIZE))
                            .id(Values.idOf(job))
                            .policy(once)
                            .cause(failureOf(job)))
                    .map(client::submit)
                    .toArray(CompletableFuture[]::new))
            .join();
      }
    }
    Waits.until("every job to die", () -> engine.tables().counts().dead() == jobs);
  }

  private static Failure failureOf(int job) {
    if (job % 100 < 2) {
      return Failure.named("http-503", "POST https://pay.example/charges/" + job + " answered 503");
    }
    return job % 100 < 32
        ? Failure.named("IOException", "connect to 10.0.0." + job % 250 + ":443 refused")
        : Failure.named("CardDeclined", "card of order " + job + " has expired");
  }

  /** The slowest of five calls, after one that warms the code. */
  private static double slowest(Runnable call) {
    call.run();
    long slowest = 0;
    for (int i = 0; i < 5; i++) {
      long start = System.nanoTime();
      call.run();
      slowest = Math.max(slowest, System.nanoTime() - start);
    }
    return slowest / 1e6;
  }

  private void dryRun(Map<String, String> filter, int matched) {
    expect(
        "matched", matched, post(Map.of("filter", filter, "dryRun", true)).get("matched").asLong());
  }

  /** Reads the live heap a tenth of the way through the export, and again near its end. */
  private void export(Figures figures) {
    long start = System.nanoTime();
    long lines =
        engine
            .rest()
            .get()
            .uri("/v1/dlq/export")
            .exchangeForRequiredValue((request, response) -> {
              var in = new BufferedReader(new InputStreamReader(response.getBody(), UTF_8));
              long read = 0;
              for (; in.readLine() != null; read++) {
                if (read == jobs / 10 || read == jobs / 10 * 9L) {
                  ManagementFactory.getMemoryMXBean().gc();
                  long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
                  figures.and("heap at " + read * 100 / jobs + "% of the export, MB", used / 1e6);
                }
              }
              return read;
            });
    expect("exported", jobs, lines);
    figures.and("export, jobs/s", jobs / ((System.nanoTime() - start) / 1e9));
  }

  /** The seconds from the request until every job's success is stored. */
  private double replay(Map<String, ?> request, int matched, Runnable meanwhile) {
    runs.reset();
    long stillDead = engine.tables().counts().dead() - matched;
    long start = System.nanoTime();
    String progress = "/v1/dlq/replays/" + post(request).get("id");
    Waits.until(
        "the replayed jobs to run",
        () -> {
          meanwhile.run();
          Waits.forDuration(BETWEEN_LIVE_JOBS);
          return runs.sum() >= matched;
        });
    Waits.until("their successes", () -> get(progress).get("succeeded").asLong() == matched);
    double seconds = (System.nanoTime() - start) / 1e9;
    expect("runs", matched, runs.sum());
    expect("dead", stillDead, engine.tables().counts().dead());
    return seconds;
  }

  private JsonNode get(String path) {
    return requireNonNull(engine.rest().get().uri(path).retrieve().body(JsonNode.class));
  }

  private JsonNode post(Map<String, ?> request) {
    return requireNonNull(
        engine.rest().post().uri("/v1/dlq/replays").body(request).retrieve().body(JsonNode.class));
  }

  private static void expect(String what, long expected, long seen) {
    if (seen != expected) {
      throw new IllegalStateException(what + ": " + seen + " instead of " + expected);
    }
  }
}
