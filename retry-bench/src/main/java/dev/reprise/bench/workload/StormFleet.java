package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.WarmUp;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Shape;
import dev.reprise.policy.Backoff;
import java.time.Duration;
import java.util.Map;

/**
 * A storm as production meets it. The services are apart, the producer has already failed once, and
 * as many old jobs are deleted as new ones come.
 */
final class StormFleet implements Workload {
  private static final int JOBS = 200_000;
  private static final Shape SHAPE =
      Shape.of(
              Shape.Arrival.FAILED,
              3,
              Backoff.exponential(Duration.ofSeconds(1), Duration.ofMinutes(1)))
          .withSchedulers(2);

  @Override
  public Plan plan() {
    return new Plan(
        "storm-fleet",
        "200,000 failures with traces wait 1 s, fail again, wait 2 s and succeed; two schedulers and a worker, each in its JVM",
        Engine.WITH_BASELINE,
        StormRounds.SPEED,
        new WarmUp(3, 8));
  }

  @Override
  public Contender open(String contender, Setup setup) {
    var storm = new StormRounds(contender, setup, SHAPE, Duration.ZERO, Refusal::withTrace);
    return new Contender() {
      @Override
      public void prepare(boolean warmUp) {
        storm.engine().expireHistoryAtNextSubmit();
      }

      @Override
      public Figures round(boolean warmUp) throws InterruptedException {
        return storm.run(StormRounds.size(JOBS, contender, warmUp));
      }

      @Override
      public Map<String, Long> otherJvms() {
        return storm.engine().otherJvms();
      }
    };
  }
}
