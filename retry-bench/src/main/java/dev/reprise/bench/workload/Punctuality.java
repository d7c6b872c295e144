package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.Shape;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/** How long after its due time does a job's handler start, under a light load? */
final class Punctuality implements Workload {
  private static final Duration MEAN_WAIT = Duration.ofSeconds(3);

  @Override
  public Plan plan() {
    return new Plan(
        "punctuality",
        "500 jobs/s for 20 s, with waits of 1-5 s (retry topics allow only a fixed wait: 3 s)",
        List.of(Engine.REPRISE, Engine.APART, Engine.SPRING, Engine.DB_SCHEDULER),
        Headline.lowest(Appointments.P99),
        3,
        3);
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(contender, setup);
  }

  private static final class Rounds implements Contender {
    private final Setup setup;
    private final Engine engine;
    private final LongSupplier waitMillis;
    private volatile Tally tally = Tally.NONE;
    private volatile Appointments appointments = new Appointments();

    Rounds(String contender, Setup setup) {
      this.setup = setup;
      SplittableRandom random = new SplittableRandom(1);
      waitMillis =
          contender.equals(Engine.SPRING) ? MEAN_WAIT::toMillis : () -> random.nextLong(1000, 5001);
      engine = Engine.start(contender, setup, Shape.of(2, MEAN_WAIT), Handler.instant(this::run));
    }

    private void run(byte[] value) {
      appointments.keep(value);
      tally.count(value);
    }

    @Override
    public Figures round(boolean warmUp) throws InterruptedException {
      // A warm-up runs faster, so that the compiler has finished before anything is measured.
      int perSecond = warmUp ? 3000 : 500;
      int jobs = setup.scaled(perSecond * (warmUp ? 10 : 20));
      Tally round = tally.next(jobs, 1);
      tally = round;
      appointments = new Appointments();
      engine.setResting(false);
      appointments.make(engine, round.first(), perSecond, waitMillis, made -> made < jobs);
      round.await();
      engine.awaitRecorded();
      engine.setResting(true);
      round.check();
      engine.checkHistory(jobs, jobs);
      return appointments.addTo(Figures.none());
    }
  }
}
