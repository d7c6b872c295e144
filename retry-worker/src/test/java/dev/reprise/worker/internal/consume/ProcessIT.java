package dev.reprise.worker.internal.consume;

import static dev.reprise.worker.StandIn.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.EmbeddedKafka;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.KafkaNode;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.TestServers;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Outcome.Kind;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.StandIn;
import dev.reprise.worker.WorkerApplication;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Workers in processes of their own, which die or lose their broker. */
@Execution(ExecutionMode.CONCURRENT)
class ProcessIT {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  /** A worker whose jobs end its JVM if their ids say so. */
  static final class Mortal {
    public static void main(String[] arguments) {
      // As a static member it gets its partitions back at once, without waiting out a session.
      var worker =
          new TestWorker("mortal", new Topics(arguments[0]), arguments[1])
              .with("group.instance.id", "one");
      worker.concurrency = 5;
      Runtime.getRuntime().addShutdownHook(new Thread(worker::close));
      worker.start(attempt -> {
        Thread.sleep(attempt.id().equals("halt") ? 20 : 100);
        switch (attempt.id()) {
          case "halt" -> Runtime.getRuntime().halt(9);
          case "exit" -> System.exit(9);
          default -> {}
        }
        return null;
      });
    }

    private Mortal() {}
  }

  @Test
  void aJobThatKillsItsWorkerIsTheOnlyOneCharged(@TempDir Path folder) {
    try (var scheduler = new StandIn();
        JavaProcess worker = mortal(scheduler, folder)) {
      scheduler.createQueue("q", 2);
      List<Dispatch> innocent = new ArrayList<>();
      IntStream.range(0, 3).forEach(i -> innocent.add(scheduler.job("q", "job").send()));
      Dispatch killer = scheduler.job("q", "job").id("halt").send();
      IntStream.range(0, 20)
          .forEach(i -> innocent.add(scheduler.job("q", "job").partition(i % 2).send()));
      scheduler.flush();

      List<Dispatch> jobs = new ArrayList<>(innocent);
      jobs.add(killer);
      var deaths = new AtomicInteger();
      worker.start();
      eventually()
          .atMost(StandIn.PATIENCE.multipliedBy(3))
          .until(() -> {
            if (!worker.isAlive()) {
              assertThat(worker.awaitExit()).isEqualTo(9);
              deaths.incrementAndGet();
              worker.start();
            }
            jobs.replaceAll(job ->
                isReturned(scheduler, job)
                    ? scheduler.sendAnew(job, scheduler.outcomeOf(job))
                    : job);
            return jobs.stream()
                .allMatch(
                    job -> !scheduler.outcomesOf(job).isEmpty() && !isReturned(scheduler, job));
          });

      assertThat(deaths).hasValue(3);
      assertThat(scheduler.outcomeOf(jobs.removeLast()).failure().name())
          .isEqualTo("worker-crashed");
      assertThat(jobs).allMatch(job -> scheduler.outcomeOf(job).kind() == Kind.SUCCEEDED);
      assertThat(worker.isAlive()).isTrue();
    }
  }

  @Test
  void aJobThatCallsExitIsChargedAtOnce(@TempDir Path folder) {
    try (var scheduler = new StandIn();
        JavaProcess worker = mortal(scheduler, folder)) {
      scheduler.createQueue("q", 1);
      Dispatch neighbour = scheduler.job("q", "job").send();
      Dispatch killer = scheduler.job("q", "job").id("exit").send();

      assertThat(worker.start().awaitExit()).isEqualTo(9);

      assertThat(scheduler.outcomeOf(killer).failure().name()).isEqualTo("worker-crashed");
      assertThat(scheduler.outcomeOf(neighbour).kind()).isEqualTo(Kind.SUCCEEDED);
    }
  }

  @Test
  void theServiceWaitsOutKafkaAtStartAndLaterAndLosesNoOutcome(@TempDir Path folder)
      throws IOException {
    KafkaNode node = KafkaNode.single(folder.resolve("kafka"), Ports.free());
    var topics = new Topics(TestServers.uniqueName());
    int port = Ports.free();
    Path settings =
        Files.writeString(
            folder.resolve("worker.yml"),
            """
            reprise.worker.handlers:
              script:
                command:
                  directory: %s
                  run: [sh, -c, 'echo run >>runs; until [ -e go ]; do sleep 0.1; done; cat']
            """
                .formatted(folder));
    try (JavaProcess broker = node.process().flags(JavaProcess.QUICK_START);
        JavaProcess service =
            JavaProcess.ofMain(WorkerApplication.class, folder.resolve("worker.log"))
                .flags(JavaProcess.QUICK_START)
                .properties(
                    Map.of(
                        "server.port",
                        port,
                        "server.address",
                        "127.0.0.1",
                        "spring.config.import",
                        settings,
                        "spring.kafka.bootstrap-servers",
                        node.bootstrapServers(),
                        "reprise.topic-prefix",
                        topics.prefix()))
                .start()) {
      service.awaitOutput("Reaching Kafka fails");
      assertThat(readiness(port)).isEqualTo(503);
      broker.start().awaitOutput(EmbeddedKafka.READY);
      try (var scheduler = new StandIn(node.bootstrapServers(), topics, Duration.ZERO)) {
        scheduler.createQueue("default", 1);
        Dispatch job = scheduler.job("default", "script").value("kept").send();
        service.await(
            "a run", () -> Files.exists(folder.resolve("runs")) && readiness(port) == 200);

        broker.stop();
        Files.createFile(folder.resolve("go"));
        service.await("unreadiness", () -> readiness(port) == 503);
        broker.start().awaitOutput(EmbeddedKafka.READY);

        assertThat(scheduler.outcomeOf(job).result()).asString(UTF_8).isEqualTo("kept");
        service.await("readiness", () -> readiness(port) == 200);
        eventually()
            .ignoreExceptions()
            .until(() -> scheduler.committed("default", 0).offset() == 1);
        assertThat(service.output().lines().filter(line -> line.contains("WARN")))
            .hasSizeLessThan(15);
      }
    }
  }

  private static boolean isReturned(StandIn scheduler, Dispatch job) {
    List<Outcome> outcomes = scheduler.outcomesOf(job);
    return !outcomes.isEmpty() && outcomes.getFirst().kind() == Kind.RETURNED;
  }

  private static JavaProcess mortal(StandIn scheduler, Path folder) {
    return JavaProcess.ofMain(Mortal.class, folder.resolve("worker.log"))
        .flags(JavaProcess.QUICK_START)
        .arguments(scheduler.topics.prefix(), TestServers.kafka());
  }

  private static int readiness(int port) {
    URI uri = URI.create("http://127.0.0.1:" + port + "/actuator/health/readiness");
    return HTTP.sendAsync(HttpRequest.newBuilder(uri).build(), BodyHandlers.discarding())
        .join()
        .statusCode();
  }
}
