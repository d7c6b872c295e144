package dev.reprise.store.erase;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.Deletions;
import dev.reprise.store.job.Jobs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.stereotype.Component;

/** Deletes jobs in any state, and takes their ids and tags out of all that outlives a job. */
@Component
public final class Eraser {
  private record Named(long serial, String queue, String id, List<String> tags) {}

  /** A state that was deleted, with the ticket of its dispatch if one was under way. */
  private record Removed(long serial, @Nullable String ticket) {}

  private final Sql reads;
  private final Sql sql;
  private final Deletions deletions;

  Eraser(Database database, Deletions deletions) {
    reads = database.plannedStatementsOf(Eraser.class);
    sql = database.transactionalStatementsOf(Eraser.class);
    this.deletions = deletions;
  }

  /** Those of the jobs that exist in these queues or, with null, in any. */
  public List<Long> existing(List<Long> serials, @Nullable List<String> queues) {
    return names(serials, queues).stream().map(Named::serial).toList();
  }

  /** Erases the jobs that {@link #existing} gives, and gives their number. */
  public int erase(List<Long> serials, @Nullable List<String> queues) {
    List<Long> present = existing(serials, queues);
    List<Removed> removed = new ArrayList<>();
    // In the order that jobs move by themselves, so that one which moves meanwhile is still met.
    for (String statement : List.of("remove-pending", "remove-dead", "remove-finished")) {
      removed.addAll(
          sql.batch(statement, present)
              .longs("serials", serial -> serial)
              .query((row, _) -> new Removed(row.getLong(1), row.getString(2))));
    }
    // Read again, because a replay may have renamed or moved a job until its state was locked.
    List<Named> jobs = names(present, queues);
    if (removed.size() != present.size() || jobs.size() != present.size()) {
      throw new OptimisticLockingFailureException("A job was changed by another transaction");
    }
    sql.batch("remember", removed)
        .longs("serials", Removed::serial)
        .texts("tickets", Removed::ticket)
        .update();
    sql.batch("hide-causes", present).longs("serials", serial -> serial).update();
    deletions.deleteStateless(present);
    String[] tags =
        jobs.stream().flatMap(job -> job.tags().stream()).distinct().toArray(String[]::new);
    sql.batch("hide-names", jobs)
        .texts("queues", Named::queue)
        .texts("ids", Named::id)
        .param("tags", tags)
        .update();
    return present.size();
  }

  private List<Named> names(List<Long> serials, @Nullable List<String> queues) {
    return reads
        .batch("names", serials)
        .longs("serials", serial -> serial)
        .param("queues", queues == null ? null : queues.toArray(String[]::new))
        .query((row, _) ->
            new Named(
                row.getLong(1), row.getString(2), row.getString(3), Jobs.list(row.getArray(4))));
  }
}
