package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.WarmUp;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.RepriseEngine;
import dev.reprise.bench.engine.Shape;
import dev.reprise.bench.engine.Values;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Jobs with one key run one at a time, so their speed is that of the engine's round trip. */
final class Ordered implements Workload {
  private static final Headline RATE = Headline.highest("jobs/s");

  @Override
  public Plan plan() {
    return new Plan(
        "ordered",
        "2,000 ordered jobs with one key, which succeed at once",
        List.of(Engine.REPRISE),
        RATE,
        new WarmUp(5, 15));
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(setup);
  }

  private static final class Rounds implements Contender {
    private final int jobs;
    private final RepriseEngine engine;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger outOfTurn = new AtomicInteger();
    private volatile RunCounter tally = RunCounter.NONE;

    Rounds(Setup setup) {
      jobs = setup.scaled(2000);
      Shape shape = Shape.of(1, Duration.ZERO);
      engine =
          (RepriseEngine) Engine.start(Engine.REPRISE, setup, shape, Handler.instant(this::run));
    }

    private void run(byte[] value) {
      if (Values.jobOf(value) != next.getAndIncrement()) {
        outOfTurn.incrementAndGet();
      }
      tally.count(value);
    }

    @Override
    public Figures round(boolean warmUp) throws InterruptedException {
      RunCounter round = tally.next(jobs, 1);
      tally = round;
      List<byte[]> values = Values.range(round.first(), jobs, Values.USUAL_SIZE);
      long start = System.nanoTime();
      engine.submitInOrder(values);
      round.await();
      engine.awaitRecorded();
      double seconds = (System.nanoTime() - start) / 1e9;
      round.check();
      engine.checkHistory(jobs, jobs);
      if (outOfTurn.get() > 0) {
        throw new IllegalStateException(outOfTurn + " jobs ran out of turn");
      }
      return Figures.of(RATE.label(), jobs / seconds);
    }
  }
}
