package dev.reprise.store.job;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.stereotype.Component;

/**
 * Every change of a job's state. A change that finds a job in another turn than expected fails the
 * transaction, which is then tried again.
 */
@Component
public final class Transitions {
  private final Sql sql;

  Transitions(Database database) {
    sql = database.transactionalStatementsOf(Transitions.class);
  }

  /** Locks those of the jobs that are unfinished, and tells where they stand. */
  public List<Progress> lock(List<Long> serials) {
    return sql.batch("lock", serials).longs("serials", serial -> serial).query(Progress::read);
  }

  /** Makes new or replayed jobs pending. Ordered ones join their lines in the order given. */
  public void start(List<LiveJob> jobs) {
    List<Integer> lines =
        jobs.stream()
            .filter(job -> job.job().ordered())
            .map(job -> job.progress().lane())
            .distinct()
            .toList();
    // Taken row by row, the locks of two queues could be taken in either order.
    sql.batch("lock-lines", lines).ints("lanes", lane -> lane).query((_, row) -> row);
    sql.batch("start", jobs)
        .longs("serials", job -> job.progress().serial())
        .ints("lanes", job -> job.progress().lane())
        .ints("turns", job -> job.progress().turn())
        .ints("attempts", job -> job.progress().attempts())
        .ints("attemptsBefore", job -> job.progress().attemptsBefore())
        .longs("dueAts", job -> job.progress().dueAt())
        .ints("tiers", job -> Progress.stored(job.progress().tier()))
        .longs("deadlines", job -> job.progress().deadline())
        .ints("sizes", job -> job.progress().size())
        .ints("claims", job -> job.progress().claim())
        .flags("ordered", job -> job.job().ordered())
        .update();
  }

  /** Moves each job from the turn before to the one given. */
  public void advance(List<Progress> next) {
    int changed =
        sql.batch("advance", next)
            .longs("serials", Progress::serial)
            .ints("turns", Progress::turn)
            .ints("attempts", Progress::attempts)
            .longs("dueAts", Progress::dueAt)
            .ints("tiers", job -> Progress.stored(job.tier()))
            .ints("claims", Progress::claim)
            .ints("suspicions", Progress::suspicion)
            .update();
    expect(next.size(), changed);
  }

  /** Counts the attempts of jobs that stay with their workers, in the same turn. */
  public void keep(List<Progress> kept) {
    int changed =
        sql.batch("keep", kept)
            .longs("serials", Progress::serial)
            .ints("turns", Progress::turn)
            .ints("attempts", Progress::attempts)
            .longs("dueAts", Progress::dueAt)
            .update();
    expect(kept.size(), changed);
  }

  /** Ends pending jobs. */
  public void end(List<Ending> endings) {
    int changed =
        sql.batch("remove", endings)
            .longs("serials", Ending::serial)
            .ints("turns", Ending::turn)
            .flags("cancelled", ending -> ending.state() == Ending.State.CANCELLED)
            .update();
    expect(endings.size(), changed);
    endAtOnce(endings);
  }

  /** Ends jobs that are not pending, as when one arrives exhausted. */
  public void endAtOnce(List<Ending> endings) {
    Map<Boolean, List<Ending>> dead =
        endings.stream().collect(Collectors.partitioningBy(ending -> ending.reason() != null));
    sql.copy(
        "finish",
        requireNonNull(dead.get(false)),
        (ending, row) ->
            row.bigint(ending.serial())
                .integer(ending.lane())
                .integer(ending.turn())
                .integer(ending.attempts())
                .text(ending.state().label()));
    sql.batch("die", requireNonNull(dead.get(true)))
        .longs("serials", Ending::serial)
        .ints("lanes", Ending::lane)
        .ints("turns", Ending::turn)
        .ints("attempts", Ending::attempts)
        .longs("causes", Cause::of)
        .texts("reasons", ending -> requireNonNull(ending.reason()).label())
        .texts("errorNames", Ending::errorName)
        .texts("errorMessages", Ending::errorMessage)
        .update();
  }

  /**
   * Cancels those of the jobs that are unfinished, and gives their number. A dispatched job stays
   * pending until its outcome is known, so that the attempt is recorded, and still counts against
   * its queue's cap and holds its place in line.
   */
  public int cancel(List<Long> serials) {
    List<Progress> jobs = lock(serials).stream().filter(job -> !job.cancelled()).toList();
    sql.batch("mark-cancelled", jobs).longs("serials", Progress::serial).update();
    end(
        jobs.stream()
            .filter(job -> job.claim() == null)
            .map(job -> Ending.finished(job, job.attempts(), Ending.State.CANCELLED))
            .toList());
    return jobs.size();
  }

  /** Makes a waiting job due now. Gives false if it is not waiting. */
  public boolean runNow(long serial) {
    return sql.named("run-now").param("serial", serial).update() == 1;
  }

  private static void expect(int expected, int changed) {
    if (changed != expected) {
      throw new OptimisticLockingFailureException("A job was changed by another transaction");
    }
  }
}
