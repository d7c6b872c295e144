package dev.reprise.scheduler.intake;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.NewJob;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Dead jobs that stand for records whose values cannot be stored, and say where those are. */
public final class Placeholders {
  /** No job may have this header, so a replay does not run a placeholder as it is. */
  private static final String VALUE_MISSING = "reprise-value-missing";

  /** A key and headers of up to this size are kept. */
  private static final int MAX_KEPT_BYTES = 1 << 20;

  private Placeholders() {}

  /**
   * For a record that is larger than a job may be.
   *
   * @param submitted its key and headers, as they would be on the intake topic
   */
  public static NewJob tooLarge(
      Admission.Round round,
      ConsumerRecord<byte[], byte[]> record,
      Payload submitted,
      String fallbackId) {
    var rest = new Payload(submitted.key(), null, submitted.headers());
    String problem =
        "unpacks to %d bytes, and a job may have %d"
            .formatted(BoundedConsumer.sizeOf(record), BoundedConsumer.MAX_RECORD_BYTES);
    Payload kept = rest.size() <= MAX_KEPT_BYTES ? rest : namesOf(rest, true);
    return of(round, record, kept, fallbackId, DeathReason.TOO_LARGE, problem);
  }

  /** For a record that Postgres refuses. Any part may be at fault, its id included. */
  static NewJob refused(
      Admission.Round round,
      ConsumerRecord<byte[], byte[]> record,
      Payload submitted,
      String id,
      String cause) {
    String problem = "cannot be stored (" + cause + ")";
    return of(round, record, namesOf(submitted, false), id, DeathReason.INVALID, problem);
  }

  private static Payload namesOf(Payload submitted, boolean withId) {
    JobRequest named = JobRequest.salvage(submitted);
    List<Header> headers = new ArrayList<>();
    headers.add(Header.of("reprise-queue", named.queue()));
    headers.add(Header.of("reprise-type", named.type()));
    String id = named.id();
    if (withId && id != null) {
      headers.add(Header.of("reprise-id", id));
    }
    return new Payload(null, null, headers);
  }

  private static NewJob of(
      Admission.Round round,
      ConsumerRecord<byte[], byte[]> record,
      Payload kept,
      String fallbackId,
      DeathReason reason,
      String problem) {
    String place =
        "offset %d of %s-%d".formatted(record.offset(), record.topic(), record.partition());
    List<Header> headers = new ArrayList<>(kept.headers());
    headers.add(Header.of(VALUE_MISSING, place));
    String message =
        "The record at %s %s, so only Kafka has its value. Replay it with one, and without the header %s."
            .formatted(place, problem, VALUE_MISSING);
    var origin = new Origin(record.topic(), record.partition(), record.offset(), null, null);
    return round
        .unread(new Payload(kept.key(), null, headers), origin, () -> fallbackId)
        .dead(reason, Failure.named(reason.label(), message));
  }
}
