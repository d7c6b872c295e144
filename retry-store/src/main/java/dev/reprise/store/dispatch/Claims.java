package dev.reprise.store.dispatch;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import java.util.Comparator;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Puts jobs under a scheduler's lease. The last job may go past a limit on bytes, so that a large
 * one is not stuck.
 */
@Component
public final class Claims {
  /** The most to claim of one lane's jobs that are due in a period. */
  public record Share(int lane, long from, long until, int jobs, long bytes) {}

  private final Sql sql;
  private final Jobs jobs;

  Claims(Database database, Jobs jobs) {
    sql = database.transactionalStatementsOf(Claims.class);
    this.jobs = jobs;
  }

  /** Claims the shares, in their order and up to this many bytes, and gives the earliest first. */
  public List<LiveJob> due(int lease, List<Share> shares, long bytes) {
    if (shares.isEmpty()) {
      return List.of();
    }
    sql.named("prefer-index-order").query().singleRow();
    return complete(
        sql.batch("due", shares)
            .ints("lanes", Share::lane)
            .longs("froms", Share::from)
            .longs("untils", Share::until)
            .ints("limits", Share::jobs)
            .longs("shares", Share::bytes)
            .param("lease", lease)
            .param("bytes", bytes)
            .query(Progress::read));
  }

  /** Claims jobs that an expired lease holds. */
  public List<LiveJob> inherit(int lease, int expired, int limit, long bytes) {
    return complete(
        sql.named("inherit")
            .param("from", expired)
            .param("lease", lease)
            .param("limit", limit)
            .param("bytes", bytes)
            .query(Progress::read)
            .list());
  }

  private List<LiveJob> complete(List<Progress> claimed) {
    return jobs.complete(
        claimed.stream().sorted(Comparator.comparingLong(Progress::dueAt)).toList(),
        Integer.MAX_VALUE);
  }
}
