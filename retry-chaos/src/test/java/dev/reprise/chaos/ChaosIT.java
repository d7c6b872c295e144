package dev.reprise.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** A short fault run on one broker, and then the same cluster sabotaged through its database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ChaosIT {
  private static final int JOBS = 8000;

  /** The hung jobs are let go only after this, so it tells a hold-up from a busy machine. */
  private static final Duration NOT_HELD_UP = Duration.ofSeconds(30);

  private FaultRun run;
  private boolean hasFaketime;

  @BeforeAll
  void runShortVersion() throws Exception {
    hasFaketime = Programs.find("faketime").isPresent();
    List<Fault> faults =
        List.of(
            Fault.DELETE_OUTCOME_TOPIC,
            Fault.KILL_SCHEDULER,
            Fault.KILL_WORKER,
            Fault.KILL_POSTGRES,
            Fault.ADD_PARTITIONS,
            Fault.STALL_WORKER_KAFKA);
    Path folder = Files.createTempDirectory(Path.of("target"), "chaos").toAbsolutePath();
    run =
        new FaultRun(
            new Plan(1, JOBS, faults, 1, 2, Duration.ZERO, hasFaketime, NOT_HELD_UP, folder));
    run.start();
    run.injectFaults();
  }

  @AfterAll
  void stop() {
    run.close();
  }

  @Test
  @Order(1)
  void everyPromiseHolds() throws Exception {
    Verdict verdict = run.check();
    assertThat(verdict.breaches()).as("%s", verdict).isEmpty();
    assertThat(run.load.sent()).isEqualTo(JOBS);
    assertThat(run.load.acknowledged()).isEqualTo(run.load.receipts().size());
  }

  @Test
  @Order(2)
  void theyHeldWithClocksTenMinutesOff() {
    Assumptions.assumeTrue(hasFaketime, "Without the package faketime, the clocks were right");
    assertThat(run.cluster.services)
        .extracting(Service::clockError)
        .containsExactly(10L, -10L, 10L, -10L, 0L);
  }

  @Test
  @Order(3)
  void theCheckerSeesSabotage() throws Exception {
    Database database = run.cluster.postgres().database();
    database.execute(
        """
        set search_path = reprise;
        drop trigger join_line on pending;
        update queue set max_in_flight = null, paused = true where name = 'capped';

        -- A success comes back with other bytes, and skips an attempt.
        with gone as (
          delete from finished where serial = (
            select min(serial) from finished join job using (serial)
            where queue = 'plain' and state = 'succeeded')
          returning *),
        changed as (update job set value = 'other' where serial = (select serial from gone))
        insert into pending (serial, due_at, lane, turn, attempts, attempts_before, size, tier)
        select serial, now(), lane, turn + 1, attempts + 1, 0, 5, 0 from gone;

        -- A dead job gets more attempts with no replay.
        with gone as (
          delete from dead where serial = (
            select min(serial) from dead join job using (serial)
            where queue = 'plain' and reason = 'exhausted' and attempts = 4)
          returning *)
        insert into pending (serial, due_at, lane, turn, attempts, attempts_before, size, tier)
        select serial, now(), lane, turn + 1, attempts, attempts, 5, 0 from gone;
        """);
    run.load.finish(JOBS + 300);
    // The capped jobs are let go all at once.
    run.settle(3 * Script.CAP + 1);
    database.execute("update reprise.queue set paused = false");
    run.settle(0);
    database.execute(
        """
        set search_path = reprise;
        delete from finished where serial = (select max(serial) from finished where state = 'succeeded');
        delete from dead where serial = (select max(serial) from dead where reason = 'exhausted');
        """);

    assertThat(run.check().breaches())
        .contains(
            Breach.LOST,
            Breach.WRONG_END,
            Breach.NOT_RUN,
            Breach.EARLY,
            Breach.REOPENED,
            Breach.OVER_LIMIT,
            Breach.BYTES_CHANGED,
            Breach.DEAD_DELETED,
            Breach.OUT_OF_ORDER,
            Breach.OVER_CAP);
  }
}
