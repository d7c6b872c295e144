package dev.reprise.bench.workload;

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
import dev.reprise.bench.engine.Values;
import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.Waits;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.JobFailure;
import dev.reprise.worker.RetryHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The kinds of handler and the shapes of job that a storm lacks, from submit to stored outcome. */
final class Shapes implements Workload {
  private static final Headline PLAIN = Headline.highest("method, jobs/s");
  private static final int SMALL = Values.USUAL_SIZE;
  private static final int LARGE = 900_000;
  private static final int LONG_HISTORY = 60;
  private static final RetryPolicy AT_ONCE =
      RetryPolicy.builder().backoff(Backoff.fixed(Duration.ZERO)).maxAttempts(LONG_HISTORY).build();

  @Override
  public Plan plan() {
    return new Plan(
        "shapes",
        "each kind of handler with values of 256 bytes and 900 KB; ordered keys; long histories",
        List.of(Engine.REPRISE),
        PLAIN,
        2,
        2);
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(setup);
  }

  static final class JavaHandlers {
    @RetryHandler("method")
    void method(byte[] value) {}

    @RetryHandler(value = "batch", batchSize = "1000")
    void batch(List<byte[]> values) {}

    @RetryHandler("stubborn")
    void stubborn(Attempt attempt) {
      if (attempt.number() < LONG_HISTORY) {
        throw JobFailure.named("busy", "Not yet");
      }
    }
  }

  private static final class Rounds implements Contender {
    private final Setup setup;
    private final RepriseEngine engine;
    private final Reprise client;
    private long submitted;

    Rounds(Setup setup) {
      this.setup = setup;
      String topic = "resent-by-" + setup.topicPrefix();
      setup.createTopics(List.of(topic), 6);
      Shape shape =
          Shape.of(1, Duration.ZERO)
              .withProperty("spring.main.sources", JavaHandlers.class.getName())
              .withProperty("reprise.worker.handlers.command.command.run", "wc,-c")
              .withProperty("reprise.worker.handlers.kafka.kafka.topic", topic);
      engine =
          (RepriseEngine) Engine.start(Engine.REPRISE, setup, shape, Handler.instant(value -> {}));
      client = Reprise.connect(setup.kafka(), setup.topicPrefix());
    }

    @Override
    public Figures round(boolean warmUp) {
      Figures figures = Figures.none();
      for (String type : List.of("method", "batch", "kafka", "command")) {
        int jobs = type.equals("command") ? 1000 : 30_000;
        figures
            .and(type + ", jobs/s", rate(jobs, n -> job(type, n, SMALL)))
            .and(type + ", 900 KB, jobs/s", rate(100, n -> job(type, n, LARGE)));
      }
      return figures
          .and(
              "1,000 ordered keys, jobs/s",
              rate(10_000, n -> job("method", n, SMALL).ordered().key("" + n % 1000)))
          .and(
              "60 attempts each, attempts/s",
              LONG_HISTORY * rate(1000, n -> job("stubborn", n, SMALL)));
    }

    private static FailedJob job(String type, int number, int size) {
      return FailedJob.of("default", type, Values.of(number, size)).policy(AT_ONCE).attemptsMade(0);
    }

    private double rate(int unscaled, IntFunction<FailedJob> job) {
      List<FailedJob> jobs = IntStream.range(0, setup.scaled(unscaled)).mapToObj(job).toList();
      submitted += jobs.size();
      long start = System.nanoTime();
      CompletableFuture.allOf(jobs.stream().map(client::submit).toArray(CompletableFuture[]::new))
          .join();
      Waits.until("every job to succeed", () -> engine.tables().counts().succeeded() == submitted);
      return jobs.size() * 1e9 / (System.nanoTime() - start);
    }
  }
}
