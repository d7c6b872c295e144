package dev.reprise.scheduler.dispatch;

import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.dispatch.PulseQuery;
import dev.reprise.wire.internal.Pulse;
import dev.reprise.wire.internal.ServiceClock;
import java.time.Instant;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.springframework.stereotype.Component;

/** Tells workers the time, and which queues and jobs must not start. */
@Component
public final class PulseSender {
  private final KafkaClients kafka;
  private final PulseQuery query;
  private final ServiceClock clock;

  PulseSender(KafkaClients kafka, PulseQuery query, Lease lease) {
    this.kafka = kafka;
    this.query = query;
    clock = lease.clock();
  }

  public void send() {
    Pulse read = query.read();
    clock.observe(read.now());
    // The clock knows the best of its recent readings, and this one has aged since it was taken.
    Instant now = Instant.EPOCH.plusNanos(1000 * clock.micros());
    var pulse = new Pulse(now, read.readAt(), read.paused(), read.limited(), read.cancelled());
    var record =
        new ProducerRecord<byte[], byte[]>(kafka.topics().control(), 0, null, pulse.toJson());
    KafkaClients.resultOf(kafka.pulseProducer().send(record));
  }
}
