package dev.reprise.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.Waits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Watches the services while Postgres or all of Kafka is away. */
record Outages(Cluster cluster, Verdict verdict, Consumer<String> log) {
  /** Each of a service's tasks may report its own failure, once a minute. */
  private static final int MOST_LINES_A_MINUTE = 30;

  private static final long MOST_GROWTH = 32 << 20;

  /**
   * Starts the services before their servers. They must wait, say so, and carry on by themselves.
   */
  void startWithoutServers() {
    cluster.services.forEach(service -> service.process.start());
    for (Service service : cluster.services) {
      service.process.awaitOutput("Started ");
      int status = service.readiness();
      verdict.breachIf(
          status != 503, Breach.UNHEALTHY, "%s answers %d with no servers", service.name, status);
    }
    log.accept("The services run without their servers, and are not ready");
    cluster.startPostgres();
    cluster.startBrokers();
    cluster.services.forEach(Service::awaitReady);
  }

  void losePostgres(Duration time) {
    cluster.killPostgres();
    watch("Postgres", Service.Kind.WORKER, time);
    cluster.startPostgres();
    cluster.services.forEach(Service::awaitReady);
  }

  void loseKafka(Duration time) {
    cluster.brokers.forEach(JavaProcess::kill);
    watch("Kafka", Service.Kind.API, time);
    cluster.startBrokers();
    cluster.services.forEach(Service::awaitReady);
  }

  /** Memory is measured from a third of the way in, when the bounded buffers have filled. */
  private void watch(String server, Service.Kind unaffected, Duration time) {
    log.accept(server + " is down for " + FaultRun.seconds(time.toNanos()));
    long start = System.nanoTime();
    List<Long> lines = cluster.services.stream().map(Outages::logLines).toList();
    Waits.untilNanoTime(start + time.toNanos() / 3);
    List<Long> heaps = cluster.services.stream().map(Outages::liveBytes).toList();
    Waits.untilNanoTime(start + time.toNanos());
    for (int i = 0; i < cluster.services.size(); i++) {
      Service service = cluster.services.get(i);
      int status = service.readiness();
      long heap = liveBytes(service);
      long logged = logLines(service) - lines.get(i);
      long minutes = Duration.ofNanos(System.nanoTime() - start).toMinutes() + 1;
      String line =
          "%s: readiness %d, %d log lines, live heap %d MB then %d MB"
              .formatted(service.name, status, logged, heaps.get(i) >> 20, heap >> 20);
      log.accept("  " + line);
      verdict.breachIf(
          status != (service.kind == unaffected ? 200 : 503)
              || logged > minutes * MOST_LINES_A_MINUTE
              || heap - heaps.get(i) > MOST_GROWTH,
          Breach.UNHEALTHY,
          "without %s, %s",
          server,
          line);
    }
  }

  private static long logLines(Service service) {
    return service.process.output().lines().count();
  }

  /** The last figure of a class histogram is the size of all that survives a collection. */
  private static long liveBytes(Service service) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try {
      Process histogram =
          new ProcessBuilder(
                  jcmd, Long.toString(service.process.process().pid()), "GC.class_histogram")
              .start();
      String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
      return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
