package dev.reprise.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.api.ApiApplication;
import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.StandInRegistry;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** How long does it take to find an order by its name, and by what is in it? */
final class Find implements Workload {
  private static final Headline SCAN = Headline.highest("where, JSON values/s");
  private static final int LOOK_UPS = 2000;

  @Override
  public Plan plan() {
    return new Plan(
        "find",
        "q among 10,000,000 jobs, and scans of 1,000,000 JSON and 1,000,000 Avro values, in a 512 MB heap",
        List.of(Engine.REPRISE),
        SCAN,
        1,
        3,
        "512m");
  }

  @Override
  public Contender open(String contender, Setup setup) {
    var registry = new StandInRegistry();
    int port = Ports.free();
    new SpringApplicationBuilder(ApiApplication.class)
        .properties(setup.springProperties())
        .properties(
            "server.address=127.0.0.1",
            "server.port=" + port,
            "reprise.api.token=" + Visitor.TOKEN,
            "reprise.schema-registry.url=" + registry.url())
        .run();
    int scanned = Math.max(1000, setup.scaled(1_000_000));
    OrderStore store =
        OrderStore.fill(
            setup,
            10 * scanned,
            scanned,
            registry.register("orders-value", "AVRO", OrderStore.SCHEMA));
    var visitor = new Visitor(port);
    var random = new SplittableRandom(1);
    return warmUp -> round(visitor, store, random);
  }

  private static Figures round(Visitor visitor, OrderStore store, RandomGenerator random) {
    int jobs = store.scanned();
    Latencies lookUps = lookUps(visitor, store, random);
    long paid = IntStream.rangeClosed(1, jobs).filter(n -> n % 50_000 == 700).count();
    double where =
        seconds(() ->
            dryRun(visitor, "where", "value.customer.id == 'c-700' && value.cents > 500", paid));
    double all = seconds(() -> dryRun(visitor, "where", "value.status == 'paid'", jobs));
    double contains = seconds(() -> dryRun(visitor, "contains", "\"order-700\"", 1));
    // The oldest, which a list comes to last.
    double avro = seconds(() -> findInAvro(visitor, jobs + 1));
    return Figures.of(SCAN.label(), jobs / where)
        .and("where, all match, JSON values/s", jobs / all)
        .and("contains, JSON values/s", jobs / contains)
        .and("one order by its Avro value, s", avro)
        .and("q, p50 ms", lookUps.percentile(50))
        .and("q, p99 ms", lookUps.percentile(99))
        .and("indexing all jobs, s", store.indexing().toMillis() / 1e3);
  }

  /** Ids, keys, tags and trace ids in turn, of jobs from all over the table. */
  private static Latencies lookUps(Visitor visitor, OrderStore store, RandomGenerator random) {
    var latencies = new Latencies();
    for (int i = 0; i < LOOK_UPS; i++) {
      int n = 10 * random.nextInt(1, store.jobs() / 10);
      String term =
          List.of(
                  "job-" + n,
                  "order-" + n,
                  "tag-" + n,
                  DigestUtils.md5DigestAsHex(("" + n).getBytes(UTF_8)))
              .get(i % 4);
      long start = System.nanoTime();
      String page = visitor.call("GET /v1/jobs?q=" + term);
      latencies.recordNanos(System.nanoTime() - start);
      expect(List.of("job-" + n), ids(JsonMapper.shared().readTree(page)));
    }
    return latencies;
  }

  private static void dryRun(Visitor visitor, String field, String text, long matches) {
    String body =
        JsonMapper.shared()
            .writeValueAsString(Map.of("filter", Map.of(field, text), "dryRun", true));
    JsonNode answer = JsonMapper.shared().readTree(visitor.call("POST /v1/dlq/discard " + body));
    expect(
        List.of(matches, 0L),
        List.of(answer.get("matched").asLong(), answer.get("notApplicable").asLong()));
  }

  private static void findInAvro(Visitor visitor, int order) {
    String list =
        "GET /v1/jobs?queue=avro&where="
            + URLEncoder.encode("value.orderId == 'order-" + order + "'", UTF_8);
    List<String> found = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = JsonMapper.shared().readTree(visitor.call(list + cursor));
      found.addAll(ids(page));
      cursor = page.get("next").isNull() ? null : "&cursor=" + page.get("next").asString();
    }
    expect(List.of("job-" + order), found);
  }

  private static List<String> ids(JsonNode page) {
    return page.get("items").valueStream().map(job -> job.get("id").asString()).toList();
  }

  private static void expect(Object expected, Object found) {
    if (!found.equals(expected)) {
      throw new IllegalStateException("Expected " + expected + ", and found " + found);
    }
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
