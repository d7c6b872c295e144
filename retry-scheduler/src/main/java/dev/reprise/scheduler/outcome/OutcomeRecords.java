package dev.reprise.scheduler.outcome;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.Ticket;
import dev.reprise.wire.internal.HandlerList;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.OutcomeBatch;
import dev.reprise.wire.internal.WireFormatException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What some records of the outcomes topic say. */
final class OutcomeRecords {
  static final String BAD_OUTCOME = "bad-outcome";

  private static final Logger LOG = LoggerFactory.getLogger(OutcomeRecords.class);

  /** Each ticket's outcomes, in the order in which they were written. */
  final Map<Ticket, List<Outcome>> outcomes = new LinkedHashMap<>();

  final List<HandlerList> handlers = new ArrayList<>();
  private int skipped;

  private long traceChars;

  private OutcomeRecords() {}

  /**
   * Gives the action the records in parts, since a batch's traces unpack to many times its size.
   */
  static void read(List<ConsumerRecord<byte[], byte[]>> records, Consumer<OutcomeRecords> action) {
    for (var rest = records.iterator(); rest.hasNext(); ) {
      var part = new OutcomeRecords();
      while (rest.hasNext() && part.traceChars < BoundedConsumer.POLL_BYTES) {
        part.read(rest.next());
      }
      if (part.skipped > 0) {
        LOG.warn(
            "Skipped {} outcomes that name no ticket; their jobs will run again", part.skipped);
      }
      action.accept(part);
    }
  }

  private void read(ConsumerRecord<byte[], byte[]> record) {
    String key = record.key() == null ? "" : new String(record.key(), UTF_8).strip();
    if (BoundedConsumer.isTooLarge(record)) {
      addUnreadable(key, "it is too large");
      return;
    }
    try {
      switch (key) {
        case OutcomeBatch.KEY -> OutcomeBatch.read(record.value()).forEach(this::add);
        case HandlerList.KEY -> handlers.add(HandlerList.read(record.value()));
        default -> add(Outcome.read(key, record.value()));
      }
    } catch (WireFormatException e) {
      addUnreadable(key, e.getMessage());
    }
  }

  /** It is a failed attempt, so that its job does not run for ever. */
  private void addUnreadable(String ticket, @Nullable String problem) {
    String message = "The worker's outcome cannot be read: " + problem;
    add(Outcome.failed(ticket, Failure.named(BAD_OUTCOME, message)));
  }

  private void add(Outcome outcome) {
    if (outcome.failure() != null && outcome.failure().stackTrace() != null) {
      traceChars += outcome.failure().stackTrace().length();
    }
    Ticket ticket = Ticket.parse(outcome.ticket());
    if (ticket == null) {
      skipped++;
    } else {
      outcomes.computeIfAbsent(ticket, _ -> new ArrayList<>(3)).add(outcome);
    }
  }
}
