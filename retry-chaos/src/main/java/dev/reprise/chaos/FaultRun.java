package dev.reprise.chaos;

import dev.reprise.embedded.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The phases of a run. Every wait in it is bounded. */
final class FaultRun implements AutoCloseable {
  private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(3);

  /** Longer than a job's timeout, for which a job that a killed worker had borrowed may wait. */
  private static final Duration WITHOUT_PROGRESS = Duration.ofSeconds(90);

  final Cluster cluster;
  final Load load;

  private final Plan plan;
  private final Rest api;
  private final Operator operator;
  private final Injector injector;
  private final Verdict verdict = new Verdict();
  private final Outages outages;
  private final List<Summary.Kill> kills = new ArrayList<>();
  private final long startedAt = System.nanoTime();
  private long firstFaultAt = Run.NEVER;

  FaultRun(Plan plan) throws IOException {
    this.plan = plan;
    cluster = new Cluster(plan, ScriptedWorker.class);
    api = cluster.api.rest;
    load = new Load(plan.seed(), cluster.bootstrapServers);
    operator = new Operator(plan.seed(), api);
    injector = new Injector(cluster, plan.seed(), this::log);
    outages = new Outages(cluster, verdict, this::log);
  }

  void run() throws Exception {
    start();
    restartInTurn();
    firstFaultAt = System.nanoTime();
    Service scheduler = cluster.all(Service.Kind.SCHEDULER).get(Math.floorMod(plan.seed(), 2));
    timeKill(scheduler, Duration.ofSeconds(10));
    Service worker =
        cluster.all(Service.Kind.WORKER).get(Math.floorMod(plan.seed(), plan.workers()));
    timeKill(worker, Duration.ofSeconds(15));
    scheduler.revive();
    worker.revive();
    if (!plan.outage().isZero()) {
      loseServers();
    }
    injectFaults();
  }

  void start() throws Exception {
    log("Starting " + cluster.services.size() + " services; logs are in " + plan.folder());
    List<Service> shifted = plan.wrongClocks() ? cluster.services.subList(0, 4) : List.of();
    shifted.forEach(service -> service.shiftClock(service.name.endsWith("1") ? 10 : -10));
    outages.startWithoutServers();
    for (Service service : shifted) {
      if (service.clockError() == 0) {
        throw new IllegalStateException("Wrong clocks need Debian's package libfaketime");
      }
      log("The clock of %s is off by %+d minutes".formatted(service.name, service.clockError()));
    }
    int replicas =
        injector.describe(Cluster.TOPICS.jobs()).partitions().getFirst().replicas().size();
    verdict.breachIf(
        replicas < plan.brokers(),
        Breach.UNHEALTHY,
        "the intake topic was given %d replicas",
        replicas);
    runWithoutFaults();
  }

  private void runWithoutFaults() throws Exception {
    log("No faults: a slow job, bad records and a paused queue");
    String capped = "/v1/queues/" + Script.CAPPED;
    api.insist("PATCH", capped, "{\"paused\": true, \"maxInFlight\": " + Script.CAP + "}");
    // A pause takes up to two seconds to reach every scheduler.
    Waits.forDuration(Duration.ofSeconds(2));
    load.finish(Math.max(200, plan.jobs() / 100));
    long held =
        1
            + IntStream.range(0, load.sent())
                .mapToObj(job -> Script.of(plan.seed(), job))
                .filter(
                    job -> job.queue().equals(Script.CAPPED) && job.fate() != Script.Fate.INVALID)
                .count();
    verdict.breachIf(
        !settle(held), Breach.HELD_UP, "more than the %d held jobs are unfinished", held);
    var hung = new HungType(plan, load, operator, api);
    log("No faults: a healthy type and cancels, beside %,d hung jobs".formatted(hung.backlog()));
    hung.run();
    Files.createFile(ScriptedWorker.release(plan.folder()));
    api.insist("PATCH", capped, "{\"paused\": false}");
    settle(0);
  }

  /** Each kind of service is restarted one at a time, and the three kinds side by side. */
  private void restartInTurn() throws Exception {
    log("Rolling restart");
    flow(0.3);
    Stream.of(Service.Kind.values())
        .map(kind ->
            CompletableFuture.runAsync(
                () -> cluster.all(kind).forEach(FaultRun::restart),
                task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    settle(0);
  }

  private static void restart(Service service) {
    service.process.stop();
    service.revive();
  }

  /** The victim stays down, so that it is the survivors that are timed. */
  private void timeKill(Service victim, Duration target) throws Exception {
    flow(0.05);
    Waits.forDuration(Duration.ofSeconds(2));
    log("Timed kill -9 of " + victim.name);
    long at = System.nanoTime();
    victim.process.kill();
    Waits.forDuration(Duration.ofSeconds(1));
    settle(0);
    kills.add(new Summary.Kill(victim.name, target, at, System.nanoTime()));
  }

  private void loseServers() throws Exception {
    for (Consumer<Duration> outage :
        List.<Consumer<Duration>>of(outages::losePostgres, outages::loseKafka)) {
      flow(0.1);
      Waits.forDuration(Duration.ofSeconds(2));
      outage.accept(plan.outage());
    }
    settle(0);
  }

  /** Each fault lets its share of the jobs go, so that none strikes an idle system. */
  void injectFaults() throws Exception {
    firstFaultAt = Math.min(firstFaultAt, System.nanoTime());
    operator.resume();
    int upTo = load.sent();
    int share = (plan.jobs() - upTo) / (plan.faults().size() + 1);
    for (Fault fault : plan.faults()) {
      upTo += share;
      load.flow((double) share / BETWEEN_FAULTS.toSeconds(), upTo);
      Waits.forDuration(BETWEEN_FAULTS.dividedBy(2));
      injector.start(fault);
      Waits.forDuration(BETWEEN_FAULTS.dividedBy(2));
    }
    load.flow((double) share / BETWEEN_FAULTS.toSeconds(), plan.jobs());
    injector.awaitAll();
    log("All faults are over");
    load.finish(plan.jobs());
    settle(0);
  }

  /** Starts the operator and the load, which may send up to this part of all jobs. */
  private void flow(double part) {
    operator.resume();
    load.flow(plan.jobs() / 250.0, load.sent() + (int) (part * plan.jobs()));
  }

  /** Stops the load, and gives whether all jobs but so many ended before progress did. */
  boolean settle(long unfinished) throws Exception {
    load.finish(0);
    operator.pause();
    long acknowledged = load.acknowledged();
    long most = 0;
    long progressAt = System.nanoTime();
    while (System.nanoTime() - progressAt < WITHOUT_PROGRESS.toNanos()) {
      JsonNode queues = api.get("/v1/queues").path("items");
      long open = count(queues, "waiting", "dispatched");
      long ended = count(queues, "succeeded", "ignored", "cancelled", "dead");
      if (Rest.answers(open <= unfinished && open + ended >= acknowledged)) {
        return true;
      }
      if (ended > most) {
        most = ended;
        progressAt = System.nanoTime();
      }
    }
    log("No job has ended for " + seconds(WITHOUT_PROGRESS.toNanos()));
    return false;
  }

  private static long count(JsonNode queues, String... states) {
    return queues
        .valueStream()
        .flatMap(queue -> Stream.of(states).map(queue.path("counts")::path))
        .mapToLong(JsonNode::asLong)
        .sum();
  }

  /** Prints the report, and gives its verdict. */
  Verdict check() throws IOException {
    log("Checking");
    cluster.services.forEach(
        s -> verdict.breachIf(!s.process.isAlive(), Breach.UNHEALTHY, "%s died by itself", s.name));
    var evidence = new Evidence(plan, load, operator, api);
    List<Story> stories = evidence.stories(verdict);
    new Checker(verdict, firstFaultAt, cluster.freezes, plan.healthyWithin()).check(stories);
    evidence.inspect(stories, verdict);
    log(
        "Seed %d, %d faults and %d timed kills"
            .formatted(plan.seed(), plan.faults().size(), kills.size()));
    System.out.print("\n" + Summary.of(stories, kills) + "\n" + verdict);
    return verdict;
  }

  private void log(String line) {
    System.out.printf("%8s  %s%n", seconds(System.nanoTime() - startedAt), line);
  }

  static String seconds(long nanos) {
    return String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
  }

  @Override
  public void close() {
    operator.close();
    load.close();
    injector.close();
    cluster.close();
  }
}
