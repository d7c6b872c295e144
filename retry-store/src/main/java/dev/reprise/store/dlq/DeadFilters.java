package dev.reprise.store.dlq;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.search.JobFilter;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Applies filters to statements that select from the SQL function {@code dead_selected}. */
@Component
public final class DeadFilters {
  private final Sql sql;

  DeadFilters(Database database) {
    sql = database.statementsOf(DeadFilters.class);
  }

  /**
   * Binds the filter's fields and {@code :causes}. For the rest of the transaction, the planner is
   * free to make a plan for each filter.
   */
  public JdbcClient.StatementSpec bind(JdbcClient.StatementSpec statement, JobFilter filter) {
    sql.named("plan-freely").query().singleRow();
    // All deaths with one cause share these fields, so one of them can be tested for all.
    boolean byCause =
        Stream.of(filter.queues(), filter.type(), filter.reason(), filter.error(), filter.cause())
            .anyMatch(Objects::nonNull);
    return filter
        .bind(statement)
        .param(
            "causes",
            byCause
                ? filter.bind(sql.named("causes")).query(Long.class).list().toArray(Long[]::new)
                : null);
  }

  /** Whether the filter can select a part of a group. */
  static boolean splitsGroups(JobFilter filter) {
    return Stream.of(
            filter.term(),
            filter.id(),
            filter.message(),
            filter.tag(),
            filter.key(),
            filter.from(),
            filter.to(),
            filter.replay(),
            filter.scan(),
            filter.snapshot())
        .anyMatch(Objects::nonNull);
  }
}
