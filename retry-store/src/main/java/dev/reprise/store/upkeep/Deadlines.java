package dev.reprise.store.upkeep;

import dev.reprise.policy.DeathReason;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.Transitions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.springframework.stereotype.Component;

/** Ends the waiting jobs whose deadlines have passed. */
@Component
public final class Deadlines {
  private final Database database;
  private final Sql sql;
  private final Transitions transitions;

  Deadlines(Database database, Transitions transitions) {
    this.database = database;
    this.transitions = transitions;
    sql = database.statementsOf(Deadlines.class);
  }

  public List<Ending> enforce(int limit) {
    return database.write(now -> {
      List<Ending> late =
          sql.named("passed").param("limit", limit).query((row, _) -> read(row)).list();
      transitions.end(late);
      return late;
    });
  }

  private static Ending read(ResultSet row) throws SQLException {
    boolean cancelled = row.getBoolean(5);
    return new Ending(
        row.getLong(1),
        row.getInt(2),
        row.getInt(3),
        row.getInt(4),
        cancelled ? Ending.State.CANCELLED : Ending.State.DEAD,
        cancelled ? null : DeathReason.DEADLINE,
        row.getString(6),
        row.getString(7));
  }
}
