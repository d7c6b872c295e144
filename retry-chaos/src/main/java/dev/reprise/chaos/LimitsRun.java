package dev.reprise.chaos;

import static dev.reprise.chaos.LimitsWorker.RATED;
import static dev.reprise.chaos.LimitsWorker.SLOW;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.Waits;
import dev.reprise.wire.internal.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Times a pause and a rate limit under two schedulers, by when handlers really start. */
final class LimitsRun implements AutoCloseable {
  private static final int PAUSES = 5;
  private static final Duration PAUSE_WITHIN = Duration.ofSeconds(2);
  private static final int RATE = 500;
  private static final double RATE_WITHIN = 0.05;
  private static final int PERIOD_SECONDS = 15;
  private static final long SECOND = 1_000_000_000;

  private final Plan plan;
  private final Cluster cluster;
  private boolean held = true;

  LimitsRun(Plan plan) throws IOException {
    this.plan = plan;
    cluster = new Cluster(plan, LimitsWorker.class);
  }

  /** Prints the figures, and gives whether all were within their bounds. */
  boolean run() throws IOException {
    System.out.println("Starting; logs are in " + plan.folder());
    cluster.startPostgres();
    cluster.startBrokers();
    cluster.services.forEach(service -> service.process.start());
    cluster.services.forEach(Service::awaitReady);

    fill(SLOW, plan.jobs());
    for (int i = 0; i < PAUSES; i++) {
      timePause();
    }

    fill(RATED, 6 * RATE * PERIOD_SECONDS);
    change(RATED, "{\"paused\": false, \"ratePerSecond\": " + RATE + "}");
    Waits.forDuration(Duration.ofSeconds(5));
    timeRate("with two schedulers");
    cluster.all(Service.Kind.SCHEDULER).get(Math.floorMod(plan.seed(), 2)).process.kill();
    timeRate("from the kill -9 of one");
    timeRate("after that");
    return held;
  }

  /** Leaves the queue paused, with this many jobs due. */
  private void fill(String queue, int jobs) {
    change(queue, "{\"paused\": true}");
    Waits.forDuration(PAUSE_WITHIN);
    try (Reprise client = Reprise.connect(cluster.bootstrapServers)) {
      CompletableFuture.allOf(
              IntStream.range(0, jobs)
                  .mapToObj(Integer::toString)
                  .map(id -> FailedJob.of(queue, Names.DEFAULT, id.getBytes(UTF_8)).id(id))
                  .map(job -> client.submit(job.attemptsMade(0)))
                  .toArray(CompletableFuture[]::new))
          .join();
    }
    Waits.until(
        "the jobs to be stored",
        () ->
            Rest.answers(
                cluster.api.rest.get("/v1/queues/" + queue).at("/counts/waiting").asInt() == jobs));
  }

  private void timePause() throws IOException {
    long resumed = System.nanoTime();
    change(SLOW, "{\"paused\": false}");
    Waits.forDuration(Duration.ofSeconds(4));
    long asked = System.nanoTime();
    change(SLOW, "{\"paused\": true}");
    Waits.forDuration(PAUSE_WITHIN.multipliedBy(3));
    long last =
        starts(resumed, System.nanoTime())
            .max()
            .orElseThrow(() -> new IllegalStateException("No job ran after the queue was resumed"));
    report(
        last - asked < PAUSE_WITHIN.toNanos(),
        "Pause: the last run started %.2f s after the request",
        (last - asked) / 1e9);
  }

  private void timeRate(String when) throws IOException {
    long from = System.nanoTime();
    Waits.forDuration(Duration.ofSeconds(PERIOD_SECONDS));
    int[] seconds = new int[PERIOD_SECONDS];
    starts(from, from + PERIOD_SECONDS * SECOND)
        .forEach(start -> seconds[(int) ((start - from) / SECOND)]++);
    var rate = IntStream.of(seconds).summaryStatistics();
    report(
        Math.abs(rate.getAverage() / RATE - 1) <= RATE_WITHIN,
        "Rate of %d/s, %d s %s: %.1f/s; single seconds from %d to %d",
        RATE,
        PERIOD_SECONDS,
        when,
        rate.getAverage(),
        rate.getMin(),
        rate.getMax());
  }

  private LongStream starts(long from, long until) throws IOException {
    return Journal.readAll(plan.folder()).stream()
        .mapToLong(Run::start)
        .filter(start -> start >= from && start < until);
  }

  private void change(String queue, String json) {
    cluster.api.rest.insist("PATCH", "/v1/queues/" + queue, json);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void report(boolean within, String line, Object... arguments) {
    held &= within;
    System.out.println(String.format(Locale.ROOT, line, arguments) + (within ? "" : "  BROKEN"));
  }

  @Override
  public void close() {
    cluster.close();
  }
}
