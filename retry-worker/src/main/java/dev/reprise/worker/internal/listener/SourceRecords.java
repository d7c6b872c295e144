package dev.reprise.worker.internal.listener;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.worker.Attempt;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.support.KafkaHeaders;

/** Turns a job back into the record that its listener first got. */
final class SourceRecords {
  private final AbstractMessageListenerContainer<?, ?> container;
  private final Decoder decoder;
  private final OriginReader origins;

  SourceRecords(
      AbstractMessageListenerContainer<?, ?> container, Decoder decoder, OriginReader origins) {
    this.container = container;
    this.decoder = decoder;
    this.origins = origins;
  }

  ConsumerRecord<Object, Object> of(Attempt attempt) {
    // A job that was submitted by hand has no origin, but its type is a topic's name.
    Origin origin = attempt.origin().orElse(new Origin(attempt.type(), null, null, null, null));
    return of(attempt, origin, bytes(attempt.payload(), origin));
  }

  /** The job's own bytes, or else those at its origin with the edits of a replay. */
  private Payload bytes(Payload job, Origin origin) {
    List<Header> headers = new ArrayList<>();
    for (Header header : job.headers()) {
      if (!header.name().equals(ReservedHeaders.LEFT_AT_ORIGIN)) {
        headers.add(new Header(ReservedHeaders.reveal(header.name()), header.value()));
      }
    }
    if (headers.size() == job.headers().size() || job.value() != null) {
      return new Payload(job.key(), job.value(), headers);
    }
    Payload source = origins.read(origin);
    headers.addAll(0, source.headers());
    return new Payload(job.key() == null ? source.key() : job.key(), source.value(), headers);
  }

  /** Synchronized, because a deserializer may count on being used by one thread at a time. */
  private synchronized ConsumerRecord<Object, Object> of(
      Attempt attempt, Origin origin, Payload bytes) {
    Headers headers = new RecordHeaders();
    bytes.headers().forEach(header -> headers.add(header.name(), header.value()));
    var record =
        new ConsumerRecord<Object, Object>(
            origin.topic(),
            requireNonNullElse(origin.partition(), 0),
            requireNonNullElse(origin.offset(), -1L),
            requireNonNullElse(origin.timestamp(), ConsumerRecord.NO_TIMESTAMP),
            TimestampType.CREATE_TIME,
            size(bytes.key()),
            size(bytes.value()),
            decode(true, origin, headers, bytes.key()),
            decode(false, origin, headers, bytes.value()),
            headers,
            Optional.empty());
    RuntimeException problem = Decoder.problem(record);
    if (problem != null) {
      throw problem;
    }
    if (container.getContainerProperties().isDeliveryAttemptHeader()) {
      byte[] number = ByteBuffer.allocate(Integer.BYTES).putInt(attempt.number()).array();
      headers.add(KafkaHeaders.DELIVERY_ATTEMPT, number);
    }
    if (container.getListenerInfo() != null) {
      headers.add(KafkaHeaders.LISTENER_INFO, container.getListenerInfo());
    }
    return record;
  }

  private @Nullable Object decode(
      boolean key, Origin origin, Headers headers, byte @Nullable [] bytes) {
    return bytes == null
        ? null
        : decoder.decode(key, origin.topic(), headers, ByteBuffer.wrap(bytes));
  }

  private static int size(byte @Nullable [] bytes) {
    return bytes == null ? ConsumerRecord.NULL_SIZE : bytes.length;
  }
}
