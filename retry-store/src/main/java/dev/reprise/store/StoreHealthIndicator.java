package dev.reprise.store;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Up when the schema is in place and Postgres takes writes. */
@Component
final class StoreHealthIndicator implements HealthIndicator {
  private final Schema schema;
  private final Sql sql;

  StoreHealthIndicator(Schema schema, Database database) {
    this.schema = schema;
    sql = database.statementsOf(StoreHealthIndicator.class);
  }

  @Override
  public Health health() {
    return schema.problem().map(StoreHealthIndicator::down).orElseGet(this::probe);
  }

  private Health probe() {
    try {
      sql.named("require-writable").update();
      return Health.up().build();
    } catch (DataAccessException e) {
      return down("Postgres does not answer, or takes no writes");
    }
  }

  private static Health down(String problem) {
    return Health.down().withDetail("problem", problem).build();
  }
}
