package dev.reprise.scheduler.dispatch;

import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.scheduler.runtime.PeriodicTasks;
import dev.reprise.store.dispatch.Publications;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/**
 * Records where published jobs are in Kafka, once their outcomes have been a while coming, and
 * forgets them. At shutdown it records them all, so that none is published a second time.
 */
@Component
public final class PublishedOffsetRecorder implements SmartLifecycle {
  /** Longer than a window takes to pass through its workers, so most jobs are never marked. */
  private static final long AFTER_MICROS = TimeUnit.SECONDS.toMicros(3);

  private static final Logger LOG = LoggerFactory.getLogger(PublishedOffsetRecorder.class);

  private final InFlightJobs inFlight;
  private final Publications publications;
  private final Lease lease;
  private final KafkaClients kafka;
  private volatile boolean running;

  PublishedOffsetRecorder(
      InFlightJobs inFlight, Publications publications, Lease lease, KafkaClients kafka) {
    this.inFlight = inFlight;
    this.publications = publications;
    this.lease = lease;
    this.kafka = kafka;
  }

  public void run() {
    mark(lease.clock().micros() - AFTER_MICROS);
  }

  private void mark(long publishedBefore) {
    List<InFlightJob> old = new ArrayList<>();
    List<Publications.Mark> marks = new ArrayList<>();
    for (InFlightJob flight : inFlight.all()) {
      Publications.Mark mark = flight.markBefore(publishedBefore);
      if (mark != null) {
        old.add(flight);
        marks.add(mark);
      }
    }
    if (!marks.isEmpty()) {
      publications.mark(marks);
      old.forEach(inFlight::remove);
    }
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    try {
      if (!inFlight.all().isEmpty()) {
        kafka.producer().close(Duration.ofSeconds(5));
        mark(Long.MAX_VALUE);
      }
      lease.giveUp();
    } catch (RuntimeException e) {
      LOG.warn("The lease could not be given up, and will run out: {}", e.getClass().getName());
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return PeriodicTasks.PHASE - 1;
  }
}
