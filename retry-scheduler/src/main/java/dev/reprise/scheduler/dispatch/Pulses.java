package dev.reprise.scheduler.dispatch;

import static java.util.stream.Collectors.toSet;

import dev.reprise.scheduler.runtime.Chores;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.dispatch.QueueStatus;
import dev.reprise.wire.Pulse;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.springframework.stereotype.Component;

/** Tells workers the time and the paused queues, each second and whenever those change. */
@Component
final class Pulses {
  private static final long EVERY_MILLIS = 1000;

  private final KafkaClients kafka;
  private final Windows windows;
  private final Lease lease;
  private Pulse last = new Pulse(Instant.EPOCH, null, Set.of(), Set.of(), Set.of());

  Pulses(KafkaClients kafka, Windows windows, Lease lease, Chores chores) {
    this.kafka = kafka;
    this.windows = windows;
    this.lease = lease;
    chores.every(
        "Sending the pulse", Duration.ofMillis(334), Duration.ofMillis(EVERY_MILLIS), this::send);
  }

  private void send() {
    // A scheduler that has lost the database knows neither for certain.
    if (lease.id() == null || windows.all().isEmpty()) {
      return;
    }
    Set<String> paused =
        windows.all().stream()
            .map(Window::status)
            .filter(QueueStatus::paused)
            .map(QueueStatus::name)
            .collect(toSet());
    var pulse =
        new Pulse(
            Instant.EPOCH.plusNanos(1000 * lease.clock().micros()),
            null,
            paused,
            Set.of(),
            Set.of());
    if (!paused.equals(last.paused())
        || Duration.between(last.now(), pulse.now()).abs().toMillis() >= EVERY_MILLIS) {
      KafkaClients.resultOf(
          kafka
              .producer()
              .send(new ProducerRecord<>(kafka.topics().control(), 0, null, pulse.toJson())));
      last = pulse;
    }
  }
}
