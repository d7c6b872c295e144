package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.Shape;
import dev.reprise.bench.engine.StoringEngine;
import dev.reprise.bench.engine.Values;
import dev.reprise.embedded.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** A large backlog falls due at once. How fast does it go, and does another queue notice? */
final class Drain implements Workload {
  // The quiet queue's jobs are numbered from here, above all those of the backlog.
  private static final int QUIET = 1_000_000_000;

  @Override
  public Plan plan() {
    return new Plan(
        "drain",
        "1,000,000 stored jobs fall due at once; lateness is that of 50 jobs/s in a second queue",
        List.of(Engine.REPRISE, Engine.DB_SCHEDULER),
        StormRounds.SPEED,
        4,
        1);
  }

  /**
   * The broker shares Postgres's disk. Left to the system, hundreds of megabytes of its records are
   * written at once, and every commit waits for them. The peer here does not use the broker.
   */
  @Override
  public Map<String, String> brokerSettings() {
    return Map.of("log.flush.interval.ms", "1000", "log.flush.scheduler.interval.ms", "1000");
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(contender, setup);
  }

  private static final class Rounds implements Contender {
    private final Setup setup;
    private final StoringEngine engine;
    private int nextQuiet = QUIET;
    private volatile RunCounter tally = RunCounter.NONE;
    private volatile Appointments quiet = new Appointments();

    Rounds(String contender, Setup setup) {
      this.setup = setup;
      Shape shape = Shape.of(2, Duration.ofSeconds(1)).withQueues(2);
      engine = (StoringEngine) Engine.start(contender, setup, shape, Handler.instant(this::run));
    }

    private void run(byte[] value) {
      if (Values.jobOf(value) >= QUIET) {
        quiet.keep(value);
      } else {
        tally.count(value);
      }
    }

    @Override
    public Figures round(boolean warmUp) throws InterruptedException {
      int jobs = setup.scaled(warmUp ? 200_000 : 1_000_000);
      RunCounter round = tally.next(jobs, 1);
      tally = round;
      quiet = new Appointments();
      // They become visible, and so due, together: when the transaction commits.
      engine.store(round.first(), jobs, Instant.now());
      long start = System.nanoTime();
      engine.setResting(false);
      AtomicBoolean draining = new AtomicBoolean(true);
      var making =
          CompletableFuture.supplyAsync(
              () -> quiet.make(engine, nextQuiet, 50, () -> 100, made -> draining.get()));
      round.await();
      draining.set(false);
      int quietJobs = making.join();
      nextQuiet += quietJobs;
      Waits.until("the quiet queue's jobs", () -> quiet.kept() == quietJobs);
      engine.awaitRecorded();
      double seconds = (System.nanoTime() - start) / 1e9;
      engine.setResting(true);
      round.check();
      engine.checkHistory(jobs + quietJobs, 2L * jobs + quietJobs);
      return quiet.addTo(Figures.of(StormRounds.SPEED.label(), jobs / seconds));
    }
  }
}
