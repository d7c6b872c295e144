package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Shape;
import java.time.Duration;
import java.util.List;

/** A storm whose handlers wait on something: how full does the engine keep their threads? */
final class Slow implements Workload {
  private static final String ASYNC = "reprise-async";
  private static final Duration HANDLER_TIME = Duration.ofMillis(50);

  @Override
  public Plan plan() {
    return new Plan(
        "slow",
        "a storm with 50 ms handlers on 500 threads; " + ASYNC + " has 5,000 futures instead",
        List.of(Engine.REPRISE, ASYNC, Engine.SPRING, Engine.DB_SCHEDULER),
        StormRounds.SPEED,
        3,
        2);
  }

  @Override
  public Contender open(String contender, Setup setup) {
    Shape shape =
        contender.equals(ASYNC)
            ? StormRounds.SHAPE.withFutures(5000)
            : StormRounds.SHAPE.withThreads(500);
    double ceiling = shape.concurrency() * 1000.0 / HANDLER_TIME.toMillis();
    var storm = new StormRounds(contender, setup, shape, HANDLER_TIME, Refusal::withoutTrace);
    return warmUp -> {
      Figures figures = storm.run(StormRounds.USUAL_JOBS);
      return figures.and(
          "% of the ceiling", 100 * figures.get(StormRounds.SPEED.label()) / ceiling);
    };
  }
}
