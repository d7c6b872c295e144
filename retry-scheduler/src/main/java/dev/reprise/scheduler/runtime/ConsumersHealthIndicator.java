package dev.reprise.scheduler.runtime;

import java.util.Map;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Down while jobs, outcomes or adopted records cannot be read or stored, and says which. */
@Component
final class ConsumersHealthIndicator implements HealthIndicator {
  private final BatchConsumers consumers;

  ConsumersHealthIndicator(BatchConsumers consumers) {
    this.consumers = consumers;
  }

  @Override
  public Health health() {
    Map<String, String> problems = consumers.problems();
    return (problems.isEmpty() ? Health.up() : Health.down()).withDetails(problems).build();
  }
}
