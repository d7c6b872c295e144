package dev.reprise.scheduler.outcome;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.Dispatcher;
import dev.reprise.scheduler.dispatch.InFlightJobs;
import dev.reprise.scheduler.dispatch.Publisher;
import dev.reprise.scheduler.dispatch.Ticket;
import dev.reprise.scheduler.runtime.BatchHandler;
import dev.reprise.scheduler.runtime.RecordFaults;
import dev.reprise.store.job.Jobs;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.internal.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** Applies each batch of the outcomes topic in one transaction. */
@Component
public final class Outcomes implements BatchHandler {
  /** A larger payload is left to the claimer, which bounds the bytes that it reads. */
  private static final int MAX_PAYLOAD_READ = 4096;

  private final Dispatcher dispatcher;
  private final Publisher publisher;
  private final InFlightJobs inFlight;
  private final Transitions transitions;
  private final Jobs jobs;
  private final Settler settler;
  private final HandledTypes handledTypes;
  private boolean movedLines;

  Outcomes(
      Dispatcher dispatcher,
      Publisher publisher,
      InFlightJobs inFlight,
      Transitions transitions,
      Jobs jobs,
      Settler settler,
      HandledTypes handledTypes) {
    this.dispatcher = dispatcher;
    this.publisher = publisher;
    this.inFlight = inFlight;
    this.transitions = transitions;
    this.jobs = jobs;
    this.settler = settler;
    this.handledTypes = handledTypes;
  }

  @Override
  public void handle(List<ConsumerRecord<byte[], byte[]>> records) {
    OutcomeRecords.read(
        records,
        part -> {
          part.handlers.forEach(handledTypes::note);
          if (!part.outcomes.isEmpty()) {
            apply(part.outcomes);
          }
        });
  }

  /** The next job of an ordered key is running, and its outcome will be wanted at once. */
  @Override
  public boolean isInAHurry() {
    return movedLines;
  }

  @Override
  public void assigned(Collection<TopicPartition> partitions) {
    partitions.stream().mapToInt(TopicPartition::partition).min().ifPresent(publisher::replyTo);
  }

  /** Skipping the outcome would have the job run again, perhaps with the same result for ever. */
  @Override
  public void keepDead(ConsumerRecord<byte[], byte[]> record, String cause) {
    // The record may be a batch, of which only one job is at fault.
    OutcomeRecords.read(
        List.of(record),
        part -> part.outcomes.forEach((ticket, outcomes) -> applyOrEnd(ticket, outcomes, cause)));
  }

  private void applyOrEnd(Ticket ticket, List<Outcome> outcomes, String cause) {
    try {
      apply(Map.of(ticket, outcomes));
    } catch (RuntimeException e) {
      if (!RecordFaults.mayBeDueToRecord(e)) {
        throw e;
      }
      String message =
          "The worker reported '%s', which cannot be recorded: %s"
              .formatted(outcomes.getLast().kind().label(), cause);
      settler.endDead(ticket, Failure.named(OutcomeRecords.BAD_OUTCOME, message));
      inFlight.remove(ticket);
    }
  }

  private void apply(Map<Ticket, List<Outcome>> outcomes) {
    List<Ticket> stale = new ArrayList<>();
    // If memory proves stale the transaction is tried again, and then reads every job under lock.
    var firstTry = new AtomicBoolean(true);
    Settlement settlement =
        dispatcher.write(
            claims -> settler.write(match(outcomes, firstTry.getAndSet(false), stale), claims));
    stale.forEach(inFlight::remove);
    settlement.settled.forEach(job -> inFlight.remove(Ticket.of(job)));
    settlement.kept.forEach(inFlight::update);
    movedLines = !settlement.leftLines.isEmpty();
    settler.committed(settlement);
    handledTypes.note(settlement.handled, settlement.refused);
  }

  /** Pairs outcomes with their jobs, and sets aside the tickets whose turns are over. */
  private List<Report> match(
      Map<Ticket, List<Outcome>> outcomes, boolean trustMemory, List<Ticket> stale) {
    List<Report> reports = new ArrayList<>(outcomes.size());
    Set<Ticket> unknown = new HashSet<>();
    outcomes.forEach((ticket, ofTicket) -> {
      LiveJob job = trustMemory ? inFlight.find(ticket) : null;
      // Another scheduler may have recorded attempts that this one has not heard of.
      if (job == null || firstAttempt(ofTicket) > job.progress().attempts() + 1) {
        unknown.add(ticket);
      } else {
        reports.add(new Report(job, ofTicket));
      }
    });
    List<Progress> present = new ArrayList<>();
    for (Progress job : transitions.lock(unknown.stream().map(Ticket::serial).toList())) {
      if (unknown.remove(Ticket.of(job))) {
        present.add(job);
      }
    }
    for (LiveJob job : jobs.complete(present, MAX_PAYLOAD_READ)) {
      reports.add(new Report(job, requireNonNull(outcomes.get(Ticket.of(job.progress())))));
    }
    stale.clear();
    stale.addAll(unknown);
    return reports;
  }

  /** The number of the first attempt that ran, or 0. */
  private static int firstAttempt(List<Outcome> outcomes) {
    for (Outcome outcome : outcomes) {
      if (outcome.ran()) {
        return outcome.attempt();
      }
    }
    return 0;
  }
}
