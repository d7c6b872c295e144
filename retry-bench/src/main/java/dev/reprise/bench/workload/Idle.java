package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.CpuTime;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.embedded.Waits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What an engine costs while it has nothing to do, which is most of the time. */
final class Idle implements Workload {
  private static final Headline LOAD = Headline.lowest("% of a core");
  private static final Duration ROUND = Duration.ofSeconds(20);

  /** The JVM's compiler goes on working after a load has gone. */
  private static final Duration SETTLING = Duration.ofMinutes(1);

  @Override
  public Plan plan() {
    return new Plan(
        "idle",
        "from a minute after a storm: the engine's JVM and its Postgres connections, without the broker",
        Engine.ALL,
        LOAD,
        1,
        3);
  }

  @Override
  public Contender open(String contender, Setup setup) throws InterruptedException, SQLException {
    var storm = new StormRounds(contender, setup, StormRounds.SHAPE);
    storm.run(20_000);
    // Opening a connection costs as much as seconds of idling, so it is not done in a round.
    JdbcClient jdbc =
        JdbcClient.create(new SingleConnectionDataSource(setup.database().connect(), true));
    long settled = System.nanoTime() + setup.scaled(SETTLING).toNanos();
    return warmUp -> {
      long start = System.nanoTime();
      long end = start + setup.scaled(ROUND).toNanos();
      storm.engine().setResting(false);
      CpuTime used = new CpuTime(() -> processes(jdbc));
      Waits.untilNanoTime(warmUp && settled - end > 0 ? settled : end);
      double share = used.seconds() / ((System.nanoTime() - start) / 1e9);
      storm.engine().setResting(true);
      return Figures.of(LOAD.label(), 100 * share);
    };
  }

  private static List<ProcessHandle> processes(JdbcClient jdbc) {
    Stream<ProcessHandle> backends =
        jdbc
            .sql("select pid from pg_stat_activity where datname = current_database()")
            .query((row, index) -> ProcessHandle.of(row.getLong(1)))
            .list()
            .stream()
            .flatMap(process -> process.stream());
    return Stream.concat(Stream.of(ProcessHandle.current()), backends).toList();
  }
}
