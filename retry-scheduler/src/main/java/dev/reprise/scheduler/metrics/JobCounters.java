package dev.reprise.scheduler.metrics;

import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.job.Ending;
import dev.reprise.store.queue.Lane;
import dev.reprise.store.queue.Lanes;
import dev.reprise.store.upkeep.Statistics;
import dev.reprise.wire.internal.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** Counts what this scheduler has committed. */
@Component
public final class JobCounters {
  private final MeterRegistry registry;
  private final Lanes lanes;
  private final Statistics statistics;
  private final Map<String, QueueMeters> queues = new ConcurrentHashMap<>();

  JobCounters(MeterRegistry registry, Lanes lanes, Statistics statistics) {
    this.registry = registry;
    this.lanes = lanes;
    this.statistics = statistics;
  }

  public void accepted(Acceptor.Accepted jobs) {
    jobs.pending().forEach(job -> of(job.job().lane().queue()).accepted.increment());
    jobs.ended().forEach(job -> of(lanes.get(job.lane()).queue()).accepted.increment());
    ended(jobs.ended());
  }

  /** Counts a record that made no job, because the same failure has one already. */
  public void repeated(String queue) {
    of(queue).repeated.increment();
  }

  public void attempted(Lane lane, long dueAt, Outcome outcome) {
    QueueMeters meters = of(lane.queue());
    (outcome.failure() == null ? meters.succeeded : meters.failed).increment();
    if (outcome.startedAt() != null) {
      meters.started(Math.max(0, outcome.startedAt() - dueAt));
    }
  }

  public void ended(List<Ending> endings) {

    for (Ending ending : endings) {
      if (ending.reason() != null) {
        of(lanes.get(ending.lane()).queue()).died(ending.reason());
      }
    }
  }

  public void rescued(String queue, int jobs) {
    of(queue).rescued.increment(jobs);
  }

  QueueMeters of(String queue) {
    return queues.computeIfAbsent(queue, name -> new QueueMeters(name, registry));
  }

  /** Removes the counters of a queue that has gone away. */
  void forget(String queue) {
    QueueMeters meters = queues.remove(queue);
    if (meters != null) {
      meters.all().forEach(registry::remove);
    }
  }

  /** Stores what has happened since the last call, for the console's charts. */
  public void recordActivity() {
    statistics.add(
        new TreeMap<>(queues).values().stream().flatMap(queue -> queue.news().stream()).toList());
  }
}
