package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.RepriseEngine;
import dev.reprise.bench.engine.Values;
import dev.reprise.embedded.Waits;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Do heap, tables and speed level off under a long load, even while vacuum is held back? */
final class Soak implements Workload {
  private static final int PERIODS = 15;
  private static final int SNAPSHOT_FROM = 6;
  private static final int SNAPSHOT_UNTIL = 9;
  private static final int BATCHES_PER_SECOND = 20;

  @Override
  public Plan plan() {
    return new Plan(
        "soak",
        "15 minutes at half of a storm's speed, with a retention of 1 minute; for a fifth of that time Postgres holds an old snapshot",
        List.of(Engine.REPRISE),
        StormRounds.SPEED,
        4,
        1);
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(contender, setup);
  }

  private record Sample(double speed, double heapMb, double tablesMb, long unfinished) {}

  private static final class Rounds implements Contender {
    private final Setup setup;
    private final StormRounds storm;
    private final RepriseEngine engine;
    private double peak;

    Rounds(String contender, Setup setup) {
      this.setup = setup;
      storm =
          new StormRounds(
              contender,
              setup,
              StormRounds.SHAPE.withProperty("reprise.scheduler.retention", "1m"));
      engine = (RepriseEngine) storm.engine();
    }

    @Override
    public Figures round(boolean warmUp) throws InterruptedException, SQLException {
      if (warmUp || peak == 0) {
        Figures figures = storm.run(StormRounds.USUAL_JOBS);
        peak = Math.max(peak, figures.get(StormRounds.SPEED.label()));
        if (warmUp) {
          return figures;
        }
      }
      Duration duration = setup.scaled(setup.duration());
      int batch = (int) Math.ceil(peak / 2 / StormRounds.SHAPE.attempts() / BATCHES_PER_SECOND);
      int batches = (int) (duration.toMillis() * BATCHES_PER_SECOND / 1000);
      RunCounter tally = storm.begin(batch * batches);
      var load = CompletableFuture.runAsync(() -> offer(tally.first(), batch, batches));
      List<Sample> samples = watch(tally, duration.dividedBy(PERIODS));
      load.join();
      tally.await();
      engine.awaitRecorded();
      tally.check();
      return report(samples, batch * BATCHES_PER_SECOND * StormRounds.SHAPE.attempts());
    }

    private void offer(int first, int batch, int batches) {
      long start = System.nanoTime();
      for (int sent = 0; sent < batches; sent++) {
        Waits.untilNanoTime(start + sent * 1_000_000_000L / BATCHES_PER_SECOND);
        engine.submit(Values.range(first + sent * batch, batch, Values.USUAL_SIZE));
      }
    }

    private List<Sample> watch(RunCounter tally, Duration period) throws SQLException {
      List<Sample> samples = new ArrayList<>();
      try (Connection old = setup.database().connect()) {
        old.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        old.setAutoCommit(false);
        long start = System.nanoTime();
        long runsBefore = 0;
        for (int index = 0; index < PERIODS; index++) {
          if (index == SNAPSHOT_FROM) {
            old.createStatement().execute("select from reprise.queue");
          } else if (index == SNAPSHOT_UNTIL) {
            old.rollback();
          }
          Waits.untilNanoTime(start + period.toNanos() * (index + 1));
          long runs = tally.executions();
          samples.add(
              new Sample(
                  (runs - runsBefore) * 1e9 / period.toNanos(),
                  liveHeap() / 1e6,
                  engine.tables().bytes() / 1e6,
                  engine.tables().counts().unfinished()));
          runsBefore = runs;
        }
      }
      return samples;
    }

    private static long liveHeap() {
      var memory = ManagementFactory.getMemoryMXBean();
      memory.gc();
      return memory.getHeapMemoryUsage().getUsed();
    }

    private static Figures report(List<Sample> samples, int offered) {
      Figures figures =
          Figures.of("offered/s", offered)
              .and(StormRounds.SPEED.label(), speeds(samples).getAverage())
              .and(
                  "slowest under the snapshot",
                  speeds(samples.subList(SNAPSHOT_FROM, SNAPSHOT_UNTIL)).getMin())
              .and("slowest after it", speeds(samples.subList(SNAPSHOT_UNTIL, PERIODS)).getMin())
              .note("period  executions/s  heap MB  tables MB  unfinished");
      for (int index = 0; index < PERIODS; index++) {
        Sample sample = samples.get(index);
        figures.note(
            String.format(
                Locale.ROOT,
                "%6d %,13.0f %8.0f %,10.0f %,11d%s",
                index + 1,
                sample.speed(),
                sample.heapMb(),
                sample.tablesMb(),
                sample.unfinished(),
                index >= SNAPSHOT_FROM && index < SNAPSHOT_UNTIL ? "  old snapshot" : ""));
      }
      return figures;
    }

    private static DoubleSummaryStatistics speeds(List<Sample> samples) {
      return samples.stream().mapToDouble(Sample::speed).summaryStatistics();
    }
  }
}
