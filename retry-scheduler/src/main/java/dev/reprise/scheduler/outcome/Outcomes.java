package dev.reprise.scheduler.outcome;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.reprise.consumer.BoundedConsumer;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.Dispatcher;
import dev.reprise.scheduler.dispatch.Flights;
import dev.reprise.scheduler.dispatch.Ticket;
import dev.reprise.scheduler.runtime.BatchConsumers;
import dev.reprise.scheduler.runtime.BatchHandler;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.Outcome;
import dev.reprise.wire.WireFormatException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Applies each batch of the outcomes topic in one transaction. */
@Component
final class Outcomes implements BatchHandler {
  private static final String BAD_OUTCOME = "bad-outcome";

  /** A larger payload is left to the claimer, which bounds the bytes that it reads. */
  private static final int MAX_PAYLOAD_READ = 4096;

  private static final Logger LOG = LoggerFactory.getLogger(Outcomes.class);

  private final Dispatcher dispatcher;
  private final Flights flights;
  private final Transitions transitions;
  private final Jobs jobs;
  private final Settler settler;

  Outcomes(
      Dispatcher dispatcher,
      Flights flights,
      Transitions transitions,
      Jobs jobs,
      Settler settler,
      BatchConsumers consumers,
      KafkaClients kafka) {
    this.dispatcher = dispatcher;
    this.flights = flights;
    this.transitions = transitions;
    this.jobs = jobs;
    this.settler = settler;
    consumers.read("outcomes", List.of(kafka.topics().outcomes()), this);
  }

  @Override
  public void handle(List<ConsumerRecord<byte[], byte[]>> records) {
    Map<Ticket, Outcome> outcomes = read(records);
    // If memory proves stale the transaction is tried again, and then reads every job under lock.
    var firstTry = new AtomicBoolean(true);
    Settlement settlement =
        dispatcher.write(
            claims -> settler.write(match(outcomes, firstTry.getAndSet(false)), claims));
    outcomes.keySet().forEach(flights::remove);
    settler.committed(settlement);
  }

  /** Skipping the outcome would have the job run again, perhaps with the same result for ever. */
  @Override
  public void keepDead(ConsumerRecord<byte[], byte[]> record, String cause) {
    read(List.of(record))
        .forEach((ticket, outcome) -> {
          String message =
              "The worker reported '%s', which cannot be recorded: %s"
                  .formatted(outcome.kind().label(), cause);
          settler.endDead(ticket, Failure.named(BAD_OUTCOME, message));
          flights.remove(ticket);
        });
  }

  /** Pairs outcomes with their jobs, and leaves out the late and the repeated. */
  private List<Report> match(Map<Ticket, Outcome> outcomes, boolean trustMemory) {
    List<Report> reports = new ArrayList<>(outcomes.size());
    List<Long> unknown = new ArrayList<>();
    outcomes.forEach((ticket, outcome) -> {
      LiveJob job = trustMemory ? flights.find(ticket) : null;
      if (job == null) {
        unknown.add(ticket.serial());
      } else {
        reports.add(new Report(job, outcome));
      }
    });
    List<Progress> present =
        transitions.lock(unknown).stream()
            .filter(job -> outcomes.containsKey(Ticket.of(job)))
            .toList();
    for (LiveJob job : jobs.complete(present, MAX_PAYLOAD_READ)) {
      reports.add(new Report(job, requireNonNull(outcomes.get(Ticket.of(job.progress())))));
    }
    return reports;
  }

  private static Map<Ticket, Outcome> read(List<ConsumerRecord<byte[], byte[]>> records) {
    Map<Ticket, Outcome> outcomes = new LinkedHashMap<>(records.size() * 2);
    int nameless = 0;
    for (var record : records) {
      String key = record.key() == null ? "" : new String(record.key(), UTF_8).strip();
      Ticket ticket = Ticket.parse(key);
      if (ticket == null) {
        nameless++;
      } else {
        outcomes.merge(
            ticket, read(key, record), (first, later) -> Report.ran(first) ? first : later);
      }
    }
    if (nameless > 0) {
      LOG.warn(
          "Skipped {} outcomes whose keys are not tickets; their jobs will run again", nameless);
    }
    return outcomes;
  }

  /** An outcome that cannot be read is a failed attempt, so its job does not run for ever. */
  private static Outcome read(String ticket, ConsumerRecord<byte[], byte[]> record) {
    String problem = "it is too large";
    if (!BoundedConsumer.isTooLarge(record)) {
      try {
        return Outcome.read(ticket, record.value());
      } catch (WireFormatException e) {
        problem = e.getMessage();
      }
    }
    return Outcome.failed(
        ticket, Failure.named(BAD_OUTCOME, "The worker's outcome cannot be read: " + problem));
  }
}
