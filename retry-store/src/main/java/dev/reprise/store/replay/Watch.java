package dev.reprise.store.replay;

import static java.util.stream.Collectors.groupingBy;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Follows replayed jobs until they end. */
@Component
final class Watch {
  private static final int PAGE = 1000;

  private final Sql sql;

  Watch(Database database) {
    sql = database.transactionalStatementsOf(Watch.class);
  }

  Standings look(List<Long> serials) {
    Map<Long, Standing> found = new HashMap<>();
    sql.batch("standings", serials)
        .longs("serials", serial -> serial)
        .query((row, _) -> Map.entry(row.getLong(1), Standing.valueOf(row.getString(2))))
        .forEach(job -> found.put(job.getKey(), job.getValue()));
    return new Standings(
        serials.stream().collect(groupingBy(serial -> found.getOrDefault(serial, Standing.GONE))));
  }

  /** Takes the jobs that have gone longest without a look. */
  List<Long> take(long replay, int pages) {
    return sql.named("take")
        .param("replay", replay)
        .param("pages", pages)
        .query((row, _) -> row.getLong(1))
        .list();
  }

  void add(long replay, List<Long> serials) {
    sql.batch("add", serials)
        .longs("serials", serial -> serial)
        .param("replay", replay)
        .param("page", PAGE)
        .update();
  }
}
