package dev.reprise.scheduler.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/**
 * Down while Kafka does not answer, lacks a topic that all queues share, or keeps failing a task.
 * What leaves the scheduler at work, such as a setting that it may not mend, is only a warning.
 */
@Component
final class KafkaHealthIndicator implements HealthIndicator {
  private final TopicCatalog catalog;
  private final TopicAudit audit;
  private final PeriodicTasks tasks;

  KafkaHealthIndicator(TopicCatalog catalog, TopicAudit audit, PeriodicTasks tasks) {
    this.catalog = catalog;
    this.audit = audit;
    this.tasks = tasks;
  }

  @Override
  public Health health() {
    List<String> warnings = new ArrayList<>(audit.warnings());
    Optional<String> problem;
    if (catalog.isReachable()) {
      // Anyone who submits a job can name a queue, so its missing topics must not stop a rollout.
      tasks.topicProblem().ifPresent(warnings::add);
      problem = tasks.kafkaProblem();
    } else {
      problem = Optional.of(tasks.topicProblem().orElse("Waiting for Kafka and the topics"));
    }
    Health.Builder health =
        problem.map(text -> Health.down().withDetail("problem", text)).orElseGet(Health::up);
    return (warnings.isEmpty() ? health : health.withDetail("warnings", warnings)).build();
  }
}
