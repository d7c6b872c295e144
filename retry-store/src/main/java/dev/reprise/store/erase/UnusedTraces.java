package dev.reprise.store.erase;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Deletes the stack traces that no attempt refers to, without the day's wait that retention allows
 * them. Nothing says whose such a trace was, so an erasure takes them all.
 */
@Component
public final class UnusedTraces {
  private static final int PAGE = 5000;

  private record Trace(long id, boolean used) {}

  private final Database database;
  private final Sql sql;

  UnusedTraces(Database database) {
    this.database = database;
    sql = database.plannedStatementsOf(UnusedTraces.class);
  }

  public void delete() {
    for (List<Trace> page = page(Long.MIN_VALUE);
        !page.isEmpty();
        page = page(page.getLast().id())) {
      Long[] unused =
          page.stream().filter(trace -> !trace.used()).map(Trace::id).toArray(Long[]::new);
      if (unused.length > 0) {
        database.write(_ -> {
          sql.named("lock").update();
          return sql.named("delete").param("ids", unused).update();
        });
      }
    }
  }

  private List<Trace> page(long after) {
    return database.read(_ ->
        sql.named("page")
            .param("after", after)
            .param("limit", PAGE)
            .query((row, _) -> new Trace(row.getLong(1), row.getBoolean(2)))
            .list());
  }
}
