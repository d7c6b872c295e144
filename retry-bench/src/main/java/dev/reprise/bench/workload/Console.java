package dev.reprise.bench.workload;

import dev.reprise.api.ApiApplication;
import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.embedded.Ports;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** How long does an operator wait for each page and each call when the store is full? */
final class Console implements Workload {
  private static final Headline SLOWEST = Headline.lowest("slowest console page, ms");
  private static final int CALLS = 15;
  private static final String JOBS = "/v1/queues/default/jobs";
  private static final String JOB_PAGE = "GET /console/queues/default/job";

  /**
   * A request to time.
   *
   * @param line may hold {@code WAITING}, {@code DEAD} and {@code NEW} for ids, and {@code TIME}
   * @param expected is in every right answer, so that an empty one cannot pass for a quick one
   */
  private record Call(String label, String line, String expected) {}

  private static final List<Call> ALL =
      List.of(
          new Call("page: overview, 200 queues", "GET /console", "queue-199"),
          new Call("page: overview, 24 h", "GET /console?range=24h", "queue-199"),
          new Call("page: queue", "GET /console/queues/queue-7?range=24h", "type-5"),
          new Call("page: jobs", "GET /console/jobs?state=waiting&to=TIME", "job-"),
          new Call("page: jobs, no match", "GET /console/jobs?key=none", "No "),
          new Call("page: job", JOB_PAGE + "?id=WAITING", "Attempt 1 failed"),
          new Call("page: job, 900 KB", JOB_PAGE + "?id=large", "only the start"),
          new Call(
              "page: job, 10,000 attempts",
              JOB_PAGE + "?id=" + CrowdedStore.LONG_HISTORY,
              "Gateway"),
          new Call("page: edit, 900 KB", JOB_PAGE + "/edit?id=large", "textarea"),
          new Call("page: causes", "GET /console/dlq", "http-50"),
          new Call("page: dead jobs", "GET /console/dlq/jobs?queue=queue-7", "job-"),
          new Call("page: dry run of all", "GET /console/dlq/replay", "Discard instead"),
          new Call("page: replays", "GET /console/replays", "Replay 1"),
          new Call("page: replay", "GET /console/replays/1", "replayed"),
          new Call("page: policies", "GET /console/policies", "patient"),
          new Call("page: policy", "GET /console/policy?name=patient", "After attempt 99"),
          new Call("page: audit", "GET /console/audit?queue=queue-7", "job.cancel"),
          new Call("list", "GET /v1/jobs?to=TIME", "job-"),
          new Call("list, 1,000 items", "GET /v1/jobs?limit=1000&to=TIME", "job-"),
          new Call("list by queue", "GET /v1/jobs?queue=queue-7&to=TIME", "items"),
          new Call("list by type", "GET /v1/jobs?type=type-3&to=TIME", "job-"),
          new Call("list by state", "GET /v1/jobs?state=succeeded&to=TIME", "job-"),
          new Call("list by rare state", "GET /v1/jobs?state=dispatched", "job-"),
          new Call("list by id", "GET /v1/jobs?id=WAITING", "job-"),
          new Call("list by tag", "GET /v1/jobs?tag=tagged&to=TIME", "job-"),
          new Call("list by error", "GET /v1/jobs?error=http-501&to=TIME", "job-"),
          new Call("list by key, no match", "GET /v1/jobs?key=none&to=TIME", "items"),
          new Call("dlq", "GET /v1/dlq?to=TIME", "job-"),
          new Call("dlq groups", "GET /v1/dlq/groups", "http-50"),
          new Call("job", "GET " + JOBS + "/WAITING", "waiting"),
          new Call("job, 900 KB", "GET " + JOBS + "/large", "large"),
          new Call(
              "attempts, of 10,000",
              "GET " + JOBS + "/" + CrowdedStore.LONG_HISTORY + "/attempts",
              "worker-1"),
          new Call("queues", "GET /v1/queues", "queue-1"),
          new Call("queue", "GET /v1/queues/queue-7", "type-5"),
          new Call("audit", "GET /v1/audit", "actor"),
          new Call("policies", "GET /v1/policies", "patient"),
          new Call("replays", "GET /v1/dlq/replays", "matched"),
          new Call("preview", "POST /v1/policies/preview {}", "minMs"),
          new Call("put policy", "PUT /v1/policies/other {}", "other"),
          new Call("patch queue", "PATCH /v1/queues/queue-7 {\"maxInFlight\": 9}", "type-5"),
          new Call("submit", "POST " + JOBS + " {\"id\": \"NEW\"}", "waiting"),
          new Call("run now", "POST " + JOBS + "/WAITING/run-now", "waiting"),
          new Call("cancel", "POST " + JOBS + "/WAITING/cancel", "cancelled"),
          new Call("replay", "POST " + JOBS + "/DEAD/replay", "waiting"));

  @Override
  public Plan plan() {
    return new Plan(
        "console",
        "each console page and REST call, with 1,000,000 jobs in 200 queues; the median of "
            + CALLS
            + " calls",
        List.of(Engine.REPRISE),
        SLOWEST,
        1,
        2,
        "512m");
  }

  @Override
  public Contender open(String contender, Setup setup) {
    int port = Ports.free();
    new SpringApplicationBuilder(ApiApplication.class)
        .properties(setup.springProperties())
        .properties(
            "server.address=127.0.0.1", "server.port=" + port, "reprise.api.token=" + Visitor.TOKEN)
        .run();
    CrowdedStore store = CrowdedStore.fill(setup, Math.max(20_000, setup.scaled(1_000_000)));
    var visitor = new Visitor(port);
    visitor.call(
        "POST "
            + JOBS
            + " {\"id\": \"large\", \"value\": \"["
            + "1234567.5,".repeat(90_000)
            + "0]\"}");
    visitor.call("PUT /v1/policies/patient {\"maxAttempts\": 1000}");
    visitor.call("POST /v1/dlq/replays {\"filter\": {\"queue\": \"queue-9\"}}");
    // No job comes up twice, so none is found changed by an earlier call.
    Iterator<Integer> places =
        new SplittableRandom(1).ints(100, store.jobs() / 10).distinct().map(n -> n * 10).iterator();
    return warmUp -> round(visitor, store, places);
  }

  private static Figures round(Visitor visitor, CrowdedStore store, Iterator<Integer> places) {
    Figures figures = Figures.of(SLOWEST.label(), 0);
    for (Call call : ALL) {
      var latencies = new Latencies();
      for (int i = 0; i < CALLS; i++) {
        String line = fillIn(call.line(), store, places);
        long start = System.nanoTime();
        String answer = visitor.call(line);
        latencies.recordNanos(System.nanoTime() - start);
        if (!answer.contains(call.expected())) {
          throw new IllegalStateException(line + " lacks '" + call.expected() + "'");
        }
      }
      figures.and(call.label() + ", ms", latencies.percentile(50));
      if (call.line().startsWith("GET /console")) {
        figures.and(
            SLOWEST.label(), Math.max(figures.get(SLOWEST.label()), latencies.percentile(100)));
      }
    }
    return figures;
  }

  private static String fillIn(String line, CrowdedStore store, Iterator<Integer> places) {
    return Pattern.compile("WAITING|DEAD|NEW|TIME")
        .matcher(line)
        .replaceAll(word ->
            switch (word.group()) {
              case "WAITING" -> "job-" + places.next();
              case "DEAD" -> "job-" + (places.next() + 4);
              case "NEW" -> "new-" + places.next();
              default -> store.epoch().plusMillis(places.next()).toString();
            });
  }
}
