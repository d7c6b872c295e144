package dev.reprise.scheduler.intake;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.internal.consumer.SizedBatches;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.scheduler.dispatch.Dispatcher;
import dev.reprise.scheduler.metrics.JobCounters;
import dev.reprise.scheduler.runtime.BatchHandler;
import dev.reprise.scheduler.runtime.RecordFaults;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.Duplicates;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.replay.Returns;
import dev.reprise.wire.Payload;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.stereotype.Component;

/** Stores the records of the intake topic, and those that adoption brings. */
@Component
public final class Intake implements BatchHandler {
  private final Admission admission;
  private final Duplicates duplicates;
  private final Returns returns;
  private final Acceptor acceptor;
  private final Dispatcher dispatcher;
  private final JobCounters counters;

  Intake(
      Admission admission,
      Duplicates duplicates,
      Returns returns,
      Acceptor acceptor,
      Dispatcher dispatcher,
      JobCounters counters) {
    this.admission = admission;
    this.duplicates = duplicates;
    this.returns = returns;
    this.acceptor = acceptor;
    this.dispatcher = dispatcher;
    this.counters = counters;
  }

  @Override
  public void handle(List<ConsumerRecord<byte[], byte[]>> records) {
    accept(
        records,
        (round, record) ->
            BoundedConsumer.isTooLarge(record)
                ? Placeholders.tooLarge(round, record, Payload.of(record), derivedId(record))
                : round.admit(Payload.of(record), () -> derivedId(record)));
  }

  @Override
  public void keepDead(ConsumerRecord<byte[], byte[]> record, String cause) {
    keepDead(record, Payload.of(record), derivedId(record), cause);
  }

  /**
   * Keeps a record dead that cannot be made a job: whole if Postgres takes it so, else its place.
   *
   * @param submitted the record as it would be on the intake topic
   */
  public void keepDead(
      ConsumerRecord<byte[], byte[]> record, Payload submitted, String fallbackId, String cause) {
    Admission.Round round = admission.begin();
    if (!BoundedConsumer.isTooLarge(record)) {
      try {
        Failure error =
            Failure.named(DeathReason.INVALID.label(), "Storing the job fails: " + cause);
        store(
            List.of(
                round.unread(submitted, null, () -> fallbackId).dead(DeathReason.INVALID, error)));
        return;
      } catch (RuntimeException e) {
        if (!RecordFaults.mayBeDueToRecord(e)) {
          throw e;
        }
      }
    }
    store(List.of(Placeholders.refused(round, record, submitted, fallbackId, cause)));
  }

  /** Stores a job for each record. A record that comes again changes nothing. */
  public void accept(
      List<ConsumerRecord<byte[], byte[]>> records,
      BiFunction<Admission.Round, ConsumerRecord<byte[], byte[]>, NewJob> reader) {
    Admission.Round round = admission.begin();
    List<NewJob> jobs = records.stream().map(record -> reader.apply(round, record)).toList();
    // Many small dead letters may point to one large record.
    SizedBatches.of(jobs, job -> job.request().payload().size()).forEach(this::store);
  }

  /** An id from the record's place, distinct from that of a record there in an earlier topic. */
  public static String derivedId(ConsumerRecord<byte[], byte[]> record) {
    var content = new CRC32C();
    for (byte[] part : Arrays.asList(record.key(), record.value())) {
      if (part != null) {
        content.update(part);
      }
    }
    long mark = (record.timestamp() << 20) ^ content.getValue();
    return record.partition() + "-" + record.offset() + "-" + Long.toUnsignedString(mark, 36);
  }

  private void store(List<NewJob> jobs) {
    record Stored(Acceptor.Accepted accepted, List<NewJob> repeats) {}
    Stored stored =
        dispatcher.write(claims -> {
          Duplicates.Sorted sorted = duplicates.keepAll(jobs);
          return new Stored(
              acceptor.accept(returns.link(sorted.fresh()), claims.now(), claims::offerNew),
              sorted.repeats());
        });
    counters.accepted(stored.accepted());
    stored.repeats().forEach(job -> counters.repeated(job.lane().queue()));
  }
}
