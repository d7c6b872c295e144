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
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/** How long after its due time does a job's handler start, under a light load? */
final class Punctuality implements Workload {
  private static final Duration MEAN_WAIT = Duration.ofSeconds(3);
  private static final int PER_SECOND = 500;
  private static final Duration ROUND = Duration.ofSeconds(20);

  /**
   * Code that runs once for each batch takes minutes to be compiled, at any load. Contenders spend
   * those side by side, since in turn they would take too long.
   */
  private static final Duration WARM_UP = Duration.ofMinutes(4);

  @Override
  public Plan plan() {
    return new Plan(
        "punctuality",
        "500 jobs/s for 20 s, with waits of 1-5 s (retry topics allow only a fixed wait: 3 s)",
        Engine.ALL,
        Headline.lowest(Appointments.P99),
        0,
        3);
  }

  @Override
  public Contender open(String contender, Setup setup) throws InterruptedException {
    var rounds = new Rounds(contender, setup);
    rounds.keepAppointments(WARM_UP);
    return rounds;
  }

  private static final class Rounds implements Contender {
    private final Setup setup;
    private final Engine engine;
    private final LongSupplier waitMillis;
    private volatile RunCounter tally = RunCounter.NONE;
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
      return keepAppointments(ROUND);
    }

    private Figures keepAppointments(Duration time) throws InterruptedException {
      int jobs = setup.scaled(PER_SECOND * (int) time.toSeconds());
      RunCounter round = tally.next(jobs, 1);
      tally = round;
      appointments = new Appointments();
      engine.setResting(false);
      appointments.make(engine, round.first(), PER_SECOND, waitMillis, made -> made < jobs);
      round.await();
      engine.awaitRecorded();
      engine.setResting(true);
      round.check();
      engine.checkHistory(jobs, jobs);
      return appointments.addTo(Figures.none());
    }
  }
}
