package dev.reprise.worker.internal.link;

import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.OutcomeBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The outcomes that go into one record of the outcomes topic. */
final class OutcomeRecord {
  static final int MAX_BYTES = 256 << 10;

  final List<PendingOutcome> outcomes = new ArrayList<>();

  /** Null for the one outcome of a dispatch without terms, which may go anywhere. */
  private final @Nullable Integer partition;

  private int bytes;
  private int maxOutcomes = Integer.MAX_VALUE;

  private OutcomeRecord(@Nullable Integer partition) {
    this.partition = partition;
  }

  /**
   * Packs outcomes into records that may be sent at the same time. Any of those may fail while the
   * rest arrive, so no ticket is in two of them: what would be is added to {@code later}.
   */
  static List<OutcomeRecord> pack(
      List<PendingOutcome> outcomes, IntUnaryOperator partitionOf, List<PendingOutcome> later) {
    List<OutcomeRecord> records = new ArrayList<>();
    Map<Integer, OutcomeRecord> open = new HashMap<>();
    Map<String, OutcomeRecord> unfinished = new HashMap<>();
    var deferred = new OutcomeRecord(null);
    for (PendingOutcome pending : outcomes) {
      Integer partition =
          pending.terms() == null ? null : partitionOf.applyAsInt(pending.terms().replyTo());
      String ticket = pending.outcome().ticket();
      OutcomeRecord record = unfinished.get(ticket);
      if (record == null) {
        record = partition == null ? null : open.get(partition);
        if (record == null || !record.hasRoomFor(pending)) {
          record = new OutcomeRecord(partition);
          records.add(record);
          open.put(partition, record);
        }
      } else if (!record.hasRoomFor(pending)) {
        record = deferred;
        unfinished.put(ticket, deferred);
      }
      record.add(pending);
      if (pending.outcome().retryAt() != null) {
        unfinished.put(ticket, record);
      }
    }
    later.addAll(deferred.outcomes);
    return records;
  }

  ProducerRecord<byte[], byte[]> toRecord(String topic) {
    if (partition == null) {
      return outcomes.getFirst().outcome().toRecord(topic, null);
    }
    List<Outcome> plain = outcomes.stream().map(PendingOutcome::outcome).toList();
    return OutcomeBatch.toRecord(plain, topic, partition);
  }

  int bytes() {
    return bytes;
  }

  /** What to send in its place if it was too large: halves, or a lone outcome cut short. */
  List<PendingOutcome> smaller(String topic) {
    int half = outcomes.size() / 2;
    return outcomes.stream()
        .map(one -> half > 0 ? one.inRecordsOf(half) : one.shortened(topic))
        .toList();
  }

  private boolean hasRoomFor(PendingOutcome pending) {
    return bytes + pending.bytes() <= MAX_BYTES
        && outcomes.size() < Math.min(maxOutcomes, pending.maxPerRecord());
  }

  private void add(PendingOutcome pending) {
    outcomes.add(pending);
    bytes += pending.bytes();
    maxOutcomes = Math.min(maxOutcomes, pending.maxPerRecord());
  }
}
