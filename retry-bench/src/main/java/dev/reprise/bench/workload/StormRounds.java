package dev.reprise.bench.workload;

import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Setup;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.Shape;
import dev.reprise.bench.engine.Values;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/** An engine whose jobs fail until their last attempt. */
final class StormRounds {
  static final Shape SHAPE = Shape.of(3, Duration.ofMillis(100));
  static final Headline SPEED = Headline.highest("executions/s");
  static final int USUAL_JOBS = 50_000;

  private final Setup setup;
  private final Engine engine;
  private final Shape shape;
  private final IntFunction<Refusal> refusal;
  private volatile RunCounter tally = RunCounter.NONE;

  StormRounds(String contender, Setup setup, Shape shape) {
    this(contender, setup, shape, Duration.ZERO, Refusal::withoutTrace);
  }

  StormRounds(
      String contender, Setup setup, Shape shape, Duration takes, IntFunction<Refusal> refusal) {
    this.setup = setup;
    this.shape = shape;
    this.refusal = refusal;
    Handler handler =
        new Handler(
            takes,
            value -> {
              if (!tally.count(value)) {
                throw refusal.apply(Values.jobOf(value));
              }
            });
    this.engine = Engine.start(contender, setup, shape, handler);
  }

  /** db-scheduler is bound by Postgres rather than by its JVM, and whole rounds take it minutes. */
  static int size(int jobs, String contender, boolean warmUp) {
    return warmUp && contender.equals(Engine.DB_SCHEDULER) ? jobs / 4 : jobs;
  }

  Engine engine() {
    return engine;
  }

  /** Begins a round whose jobs the caller submits. */
  RunCounter begin(int jobs) {
    RunCounter next = tally.next(jobs, shape.attempts() - (producerFailed() ? 1 : 0));
    tally = next;
    return next;
  }

  Figures run(int unscaledJobs) throws InterruptedException {
    return run(unscaledJobs, Values.USUAL_SIZE);
  }

  /** Submits jobs all at once, and times them from the first submit to the last stored outcome. */
  Figures run(int unscaledJobs, int valueSize) throws InterruptedException {
    int jobs = setup.scaled(unscaledJobs);
    RunCounter round = begin(jobs);
    List<byte[]> values = Values.range(round.first(), jobs, valueSize);
    long wal = walPosition();
    engine.setResting(false);
    long start = System.nanoTime();
    if (producerFailed()) {
      engine.submitFailed(values, refusal);
    } else {
      engine.submit(values);
    }
    round.await();
    engine.awaitRecorded();
    double seconds = (System.nanoTime() - start) / 1e9;
    engine.setResting(true);
    double walPerJob = (double) (walPosition() - wal) / jobs;
    round.check();
    engine.checkHistory(jobs, (long) jobs * shape.attempts());
    return Figures.of(SPEED.label(), round.executions() / seconds)
        .and("WAL bytes/job", Math.rint(walPerJob));
  }

  /** That attempt is in the history, but is no execution. */
  private boolean producerFailed() {
    return shape.arrival() == Shape.Arrival.FAILED;
  }

  private long walPosition() {
    return setup
        .jdbc()
        .sql("select pg_current_wal_insert_lsn() - '0/0'")
        .query(Long.class)
        .single();
  }
}
