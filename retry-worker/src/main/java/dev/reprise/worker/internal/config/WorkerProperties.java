package dev.reprise.worker.internal.config;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.internal.Names;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.internal.consume.WorkerSettings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The worker's settings.
 *
 * @param enabled Whether to run jobs. If not, handlers are still checked but Kafka is left alone.
 * @param name The worker's name in job histories. By default, the host's name and the process id.
 * @param queues The queues served by handlers that name none. By default, the queue "default".
 * @param concurrency How many calls to handlers may run at once, for each queue.
 * @param queueConcurrency The concurrency of particular queues, by name.
 * @param maxBuffered How much memory unfinished jobs may take before reading pauses.
 * @param drainTimeout How long shutdown waits for running attempts.
 * @param virtualThreads Whether handlers run on virtual threads.
 * @param observations Whether attempts are Micrometer observations. By default, only where
 *     Micrometer Tracing is on the class path.
 * @param consumer Kafka consumer properties for the worker alone, such as group.protocol.
 * @param producer Kafka producer properties for the worker alone.
 * @param handlers Handlers that need no code, by job type.
 */
@ConfigurationProperties(prefix = "reprise.worker", ignoreUnknownFields = false)
public record WorkerProperties(
    @DefaultValue("true") boolean enabled,
    @Nullable String name,
    @DefaultValue List<String> queues,
    @DefaultValue("100") int concurrency,
    @DefaultValue Map<String, Integer> queueConcurrency,
    @DefaultValue("64MB") DataSize maxBuffered,
    @DefaultValue("20s") @DurationUnit(ChronoUnit.SECONDS) Duration drainTimeout,
    @DefaultValue("true") boolean virtualThreads,
    @Nullable Boolean observations,
    @DefaultValue Map<String, String> consumer,
    @DefaultValue Map<String, String> producer,
    @DefaultValue Map<String, HandlerProperties> handlers) {
  private static final int MAX_CONCURRENCY = 1_000_000;

  public WorkerProperties {
    checkConcurrency("concurrency", concurrency);
    queueConcurrency.forEach((queue, n) -> checkConcurrency("queue-concurrency." + queue, n));
    if (maxBuffered.toKilobytes() < 1) {
      throw new InvalidFieldException("max-buffered", "must be at least 1KB, such as 64MB");
    }
    if (drainTimeout.isNegative()) {
      throw new InvalidFieldException("drain-timeout", "cannot be negative");
    }
  }

  WorkerSettings settings(Topics topics) {
    Map<String, Integer> particular = new HashMap<>();
    queueConcurrency.forEach((queue, calls) -> particular.put(Names.queue(queue), calls));
    return new WorkerSettings(
        // It is part of client ids, which become the names of JMX beans.
        (name == null || name.isBlank() ? hostAndProcess() : name.strip())
            .replaceAll("[^\\w.-]", "-"),
        topics,
        queue -> particular.getOrDefault(queue, concurrency),
        maxBuffered.toBytes(),
        drainTimeout,
        virtualThreads);
  }

  private static String hostAndProcess() {
    String[] processAndHost = ManagementFactory.getRuntimeMXBean().getName().split("@", 2);
    return processAndHost[processAndHost.length - 1] + "-" + processAndHost[0];
  }

  private static void checkConcurrency(String key, int calls) {
    if (calls < 1 || calls > MAX_CONCURRENCY) {
      throw new InvalidFieldException(key, "must be from 1 to " + MAX_CONCURRENCY);
    }
  }
}
