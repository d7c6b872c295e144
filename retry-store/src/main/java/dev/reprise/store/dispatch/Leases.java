package dev.reprise.store.dispatch;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Schedulers' leases on the jobs that they claim. */
@Component
public final class Leases {
  private final Sql sql;

  Leases(Database database) {
    sql = database.statementsOf(Leases.class);
  }

  public int take() {
    return sql.named("take").query(Integer.class).single();
  }

  /** Gives false if the lease is gone. */
  public boolean renew(int id) {
    return sql.named("renew").param("id", id).update() == 1;
  }

  /** Lets others inherit the lease's jobs at once. */
  public void giveUp(int id) {
    sql.named("give-up").param("id", id).update();
  }

  /** Keeps the lease from being removed until this transaction ends. Gives false if it is gone. */
  public boolean hold(int id) {
    return sql.named("hold").param("id", id).query(Integer.class).optional().isPresent();
  }

  public boolean anyExpired(Duration term) {
    return sql.named("any-expired").param("millis", term.toMillis()).query(Boolean.class).single();
  }

  /** Locks one lease that was not renewed within the term, so that it gains no more claims. */
  public Optional<Integer> lockExpired(Duration term) {
    return sql.named("lock-expired")
        .param("millis", term.toMillis())
        .query(Integer.class)
        .optional();
  }

  /** Removes a lease that {@link #lockExpired} gave, once it has no claims left. */
  public void remove(int id) {
    sql.named("remove").param("id", id).update();
  }
}
