package dev.reprise.bench;

import dev.reprise.embedded.Database;
import java.util.Locale;

/** The statements that took Postgres the most time, from pg_stat_statements. */
final class TopStatements {
  private static final String INSTALL = "create extension if not exists pg_stat_statements";
  private static final String QUERY =
      """
      select total_exec_time, calls, rows, wal_bytes, left(regexp_replace(query, '\\s+', ' ', 'g'), 150)
      from pg_stat_statements join pg_database on oid = dbid
      where datname = current_database()
      order by total_exec_time desc
      limit 15
      """;

  private TopStatements() {}

  static void reset(Database server) {
    server.execute(INSTALL);
    server.execute("select pg_stat_statements_reset()");
  }

  static void print(Setup setup) {
    System.out.printf(
        "%n%9s %9s %10s %8s  statements in %s%n",
        "ms", "calls", "rows", "WAL MB", setup.topicPrefix());
    setup.database().execute(INSTALL);
    setup
        .jdbc()
        .sql(QUERY)
        .query(row -> {
          System.out.printf(
              Locale.ROOT,
              "%,9.0f %,9d %,10d %8.1f  %s%n",
              row.getDouble(1),
              row.getLong(2),
              row.getLong(3),
              row.getDouble(4) / 1e6,
              row.getString(5));
        });
  }
}
