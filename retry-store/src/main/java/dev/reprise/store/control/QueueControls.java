package dev.reprise.store.control;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Changes a queue's controls. */
@Component
public final class QueueControls {
  private final Sql sql;

  QueueControls(Database database) {
    sql = database.transactionalStatementsOf(QueueControls.class);
  }

  /** Gives false if there is no such queue. */
  public boolean change(String queue, UnaryOperator<Controls> change) {
    Optional<Controls> before =
        sql.named("lock").param("name", queue).query((row, _) -> Controls.read(row)).optional();
    before.map(change).ifPresent(after -> update(queue, after));
    return before.isPresent();
  }

  private void update(String queue, Controls controls) {
    Controls.Breaker breaker = controls.breaker();
    sql.named("update")
        .param("name", queue)
        .param("policy", controls.policy())
        .param("paused", controls.paused())
        .param("ratePerSecond", controls.ratePerSecond())
        .param("maxInFlight", controls.maxInFlight())
        .param("enabled", breaker.enabled())
        .param("failureRatio", breaker.failureRatio())
        .param("minAttempts", breaker.minAttempts())
        .param("probesPerSecond", breaker.probesPerSecond())
        .param("rampSeconds", breaker.rampSeconds())
        .update();
  }
}
