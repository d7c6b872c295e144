package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.CpuTime;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Waits;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** What an engine costs while it has nothing to do, which is most of the time. */
final class Idle implements Workload {
  private static final Headline LOAD = Headline.lowest("% of a core");

  @Override
  public Plan plan() {
    return new Plan(
        "idle",
        "no jobs for 20 s; the engine's JVM and its Postgres connections, without the broker",
        Engine.ALL,
        LOAD,
        5,
        2);
  }

  @Override
  public Contender open(String contender, Setup setup) {
    var storm = new StormRounds(contender, setup, StormRounds.SHAPE);
    var worked = new AtomicBoolean();
    return warmUp -> {
      if (!worked.getAndSet(true)) {
        storm.run(20_000);
      }
      Duration time = setup.scaled(Duration.ofSeconds(20));
      storm.engine().setResting(false);
      CpuTime used = new CpuTime(() -> processes(setup));
      Waits.forDuration(time);
      double seconds = used.seconds();
      storm.engine().setResting(true);
      return Figures.of(LOAD.label(), 100 * seconds / (time.toMillis() / 1e3));
    };
  }

  private static List<ProcessHandle> processes(Setup setup) {
    Stream<ProcessHandle> backends =
        setup
            .jdbc()
            .sql("select pid from pg_stat_activity where datname = current_database()")
            .query((row, index) -> ProcessHandle.of(row.getLong(1)))
            .list()
            .stream()
            .flatMap(process -> process.stream());
    return Stream.concat(Stream.of(ProcessHandle.current()), backends).toList();
  }
}
