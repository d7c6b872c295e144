package dev.reprise.store.dispatch;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import org.springframework.stereotype.Component;

/**
 * What schedulers share to keep a queue within its limits. Release times are microseconds since the
 * epoch. Call {@link #lock} first.
 */
@Component
public final class Throttles {
  private final Sql sql;

  Throttles(Database database) {
    sql = database.transactionalStatementsOf(Throttles.class);
  }

  /** Waits for other schedulers' claims in the queue, and gives its next release time. */
  public long lock(String queue) {
    return sql.named("lock").param("queue", queue).query(Long.class).single();
  }

  public int dispatched(String queue) {
    return sql.named("dispatched").param("queue", queue).query(Integer.class).single();
  }

  public long nextRelease(int lane) {
    return sql.named("lane-release").param("lane", lane).query(Long.class).single();
  }

  public void saveQueue(String queue, long nextRelease) {
    sql.named("save-queue").param("queue", queue).param("next", nextRelease).update();
  }

  public void saveLane(int lane, long nextRelease) {
    sql.named("save-lane").param("lane", lane).param("next", nextRelease).update();
  }
}
