package dev.reprise.worker.internal.resend;

import dev.reprise.worker.JobFailure;
import dev.reprise.worker.internal.link.Clients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/**
 * Sends records in batches, yet fails each only for a fault of its own. A broker refuses a batch
 * whole and writes none of it, so each of its records can safely go again alone.
 */
final class Sender implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;

  /**
   * A record may have fitted its topic only as its first producer compressed it. Every client reads
   * gzip, which is not so of zstd, so that is only for a record that fits no other way.
   */
  private final List<SingleSender> singles;

  Sender(Clients clients, String clientId) {
    producer = clients.producer(clientId, Map.of());
    singles =
        List.of(
            new SingleSender(clients, clientId, "gzip", 9),
            new SingleSender(clients, clientId, "zstd", 19));
  }

  /** Completes with the record's place, such as {@code orders-3@1042}. */
  CompletableFuture<String> send(ProducerRecord<byte[], byte[]> record) {
    var place = new CompletableFuture<String>();
    var _ = producer.send(record, onAnswer(record, place, 0));
    return place;
  }

  private Callback onAnswer(
      ProducerRecord<byte[], byte[]> record, CompletableFuture<String> place, int timesAlone) {
    return (written, error) -> {
      if (error == null) {
        place.complete(written.toString());
      } else if (timesAlone == 0
          ? isRefusal(error) || isAnothersFault(error)
          : isTooLarge(error) && timesAlone < singles.size()) {
        singles.get(timesAlone).send(record, place, onAnswer(record, place, timesAlone + 1));
      } else {
        place.completeExceptionally(
            isRefusal(error) ? JobFailure.of(error).permanentUnlessListed() : error);
      }
    };
  }

  private static boolean isRefusal(Exception error) {
    return isTooLarge(error)
        || error instanceof InvalidRecordException
        || error instanceof InvalidTimestampException;
  }

  private static boolean isTooLarge(Exception error) {
    return error instanceof RecordTooLargeException
        || error instanceof RecordBatchTooLargeException;
  }

  /** The producer has no class of its own for the sound records of a refused batch. */
  private static boolean isAnothersFault(Exception error) {
    return error.getClass() == KafkaException.class;
  }

  @Override
  public void close() {
    // These first, or they would take on the records that closing the producer fails.
    singles.forEach(SingleSender::close);
    producer.close(Duration.ZERO);
  }
}
