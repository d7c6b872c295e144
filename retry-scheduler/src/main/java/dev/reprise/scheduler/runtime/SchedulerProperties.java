package dev.reprise.scheduler.runtime;

import dev.reprise.policy.internal.Durations;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The scheduler's settings.
 *
 * @param retention how long succeeded, ignored and cancelled jobs are kept
 * @param deadRetention how long dead jobs are kept; by default until someone discards them
 * @param partitions of each topic that the scheduler creates
 * @param replicas of each topic that the scheduler creates; by default the brokers, up to three
 */
@ConfigurationProperties(prefix = "reprise.scheduler", ignoreUnknownFields = false)
public record SchedulerProperties(
    @DefaultValue("7d") String retention,
    @Nullable String deadRetention,
    @DefaultValue("6") int partitions,
    @Nullable Short replicas) {

  public SchedulerProperties {
    if (partitions < 1 || (replicas != null && replicas < 1)) {
      throw new IllegalArgumentException("partitions and replicas must be at least 1");
    }
  }

  /** Read as a policy's durations are, because Spring would take a bare 7 for 7 ms. */
  public Duration finishedKept() {
    return Durations.parse("reprise.scheduler.retention", retention);
  }

  public Optional<Duration> deadKept() {
    return Optional.ofNullable(deadRetention)
        .map(text -> Durations.parse("reprise.scheduler.dead-retention", text));
  }
}
