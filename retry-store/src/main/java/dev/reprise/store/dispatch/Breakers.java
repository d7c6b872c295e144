package dev.reprise.store.dispatch;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import org.springframework.stereotype.Component;

/** Stores lanes' breakers. */
@Component
public final class Breakers {
  private final Sql sql;
  private final Sql inWrite;

  Breakers(Database database) {
    sql = database.statementsOf(Breakers.class);
    inWrite = database.transactionalStatementsOf(Breakers.class);
  }

  public Breaker lock(int lane) {
    return inWrite
        .named("lock")
        .param("lane", lane)
        .query((row, _) ->
            new Breaker(
                Breaker.State.of(row.getString(1)),
                row.getLong(2),
                row.getDouble(3),
                row.getDouble(4)))
        .single();
  }

  public void save(int lane, Breaker breaker) {
    inWrite
        .named("save")
        .param("lane", lane)
        .param("state", breaker.state().label())
        .param("since", breaker.since())
        .param("attempts", breaker.attempts())
        .param("failures", breaker.failures())
        .update();
  }

  /** Resets the breakers that were turned off, so that they start closed if turned on again. */
  public void closeDisabled() {
    sql.named("close-disabled").update();
  }
}
