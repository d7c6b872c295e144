package dev.reprise.scheduler.intake;

import dev.reprise.scheduler.dispatch.Dispatcher;
import dev.reprise.scheduler.metrics.Tally;
import dev.reprise.scheduler.runtime.Feeds;
import dev.reprise.scheduler.runtime.KafkaClients;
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

/** Stores the records of the intake topic, and those that other feeds bring. */
@Component
public final class Intake {
  private final Admission admission;
  private final Duplicates duplicates;
  private final Returns returns;
  private final Acceptor acceptor;
  private final Dispatcher dispatcher;
  private final Tally tally;

  Intake(
      Admission admission,
      Duplicates duplicates,
      Returns returns,
      Acceptor acceptor,
      Dispatcher dispatcher,
      Tally tally,
      Feeds feeds,
      KafkaClients kafka) {
    this.admission = admission;
    this.duplicates = duplicates;
    this.returns = returns;
    this.acceptor = acceptor;
    this.dispatcher = dispatcher;
    this.tally = tally;
    feeds.read(
        "jobs",
        List.of(kafka.topics().jobs()),
        records ->
            accept(
                records,
                (round, record) -> round.admit(Payload.of(record), () -> derivedId(record))));
  }

  /** Stores a job for each record. A record that comes again changes nothing. */
  public void accept(
      List<ConsumerRecord<byte[], byte[]>> records,
      BiFunction<Admission.Round, ConsumerRecord<byte[], byte[]>, NewJob> reader) {
    Admission.Round round = admission.begin();
    store(records.stream().map(record -> reader.apply(round, record)).toList());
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
    tally.accepted(
        dispatcher.write(claims ->
            acceptor.accept(
                returns.link(duplicates.keepAll(jobs)), claims.now(), claims::offerNew)));
  }
}
