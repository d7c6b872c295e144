package dev.reprise.worker.internal.listener;

import dev.reprise.client.FailedJob;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the records that one listener has failed on into jobs. */
final class Handover {
  private static final Logger LOG = LoggerFactory.getLogger(Handover.class);

  private final JobNames names;
  private final ListenerOptions.Chosen options;
  private final TraceContext trace;

  Handover(JobNames names, ListenerOptions.Chosen options, TraceContext trace) {
    this.names = names;
    this.options = options;
    this.trace = trace;
  }

  void send(ConsumerRecord<?, ?> record, Failure failure, Consumer<?, ?> consumer) {
    String id = names.id(record);
    var origin =
        new Origin(
            record.topic(),
            record.partition(),
            record.offset(),
            record.timestamp() < 0 ? null : record.timestamp(),
            names.group(),
            trace.ofFailure(record));
    LOG.info("Handing job {} to queue {} after {}", id, names.queue(), failure.name());
    SourceConsumer.behind(consumer)
        .handOver(
            record,
            bytes -> job(id, origin, failure, bytes),
            refusal -> withoutBytes(id, origin, failure, refusal));
  }

  /** A dead job that points to its record. It keeps the failure's names for the rule to ignore. */
  private FailedJob withoutBytes(String id, Origin origin, Failure failure, Throwable refusal) {
    String message =
        "The record stays in its topic, where a replay reads it. It failed with %s, and its job was refused: %s"
            .formatted(failure.name(), refusal.getMessage());
    var tooLarge =
        new Failure(
            DeathReason.TOO_LARGE.label(),
            failure.names(),
            message,
            failure.stackTrace(),
            Failure.Verdict.PERMANENT,
            null,
            null);
    return job(id, origin, tooLarge, new Payload(null, null, List.of()))
        .header(ReservedHeaders.LEFT_AT_ORIGIN, "true");
  }

  private FailedJob job(String id, Origin origin, Failure failure, Payload bytes) {
    FailedJob job =
        FailedJob.of(names.queue(), names.type(origin.topic()), bytes.value())
            .id(id)
            .key(bytes.key())
            .origin(origin)
            .policy(options.policy())
            .cause(failure);
    bytes
        .headers()
        .forEach(header -> job.header(ReservedHeaders.hide(header.name()), header.value()));
    if (options.policyName() != null) {
      job.policy(options.policyName());
    }
    if (failure.delay() != null) {
      job.notBefore(failure.delay());
    } else if (failure.minDelay() != null) {
      // This wait is not drawn by the policy, which would bound it.
      job.notBefore(Collections.min(List.of(failure.minDelay(), RetryPolicy.MAX_MIN_DELAY)));
    }
    return job;
  }
}
