package dev.reprise.bench.engine;

import dev.reprise.bench.Setup;
import dev.reprise.embedded.Waits;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The baseline: the least that retries through Kafka can do and still lose nothing. A failure goes
 * to one retry topic without a wait for the broker, and its offset is committed after the
 * acknowledgement. There is no history, no dead-letter store and no timeout, and a record that is
 * not yet due holds up those behind it.
 */
final class KafkaOnly implements Engine {
  /** Holds the number of the record's next attempt, and its due time. */
  private static final String NEXT = "next";

  private final Shape shape;
  private final Handler handler;
  private final SourceTopics sources;
  private final SourceTopics retries;
  private final Producer<byte[], byte[]> producer;

  KafkaOnly(Setup setup, Shape shape, Handler handler) {
    this.shape = shape;
    this.handler = handler;
    sources = SourceTopics.of(setup, shape).create(setup);
    retries =
        new SourceTopics(List.of(setup.topicPrefix() + ".retry"), SourceTopics.CONSUMERS)
            .create(setup);
    var bytes = new ByteArraySerializer();
    producer = new KafkaProducer<>(SourceTopics.producerSettings(setup), bytes, bytes);
    var consumers = new PlainConsumers(setup, this::run);
    consumers.read(sources);
    consumers.read(retries);
  }

  @Override
  public void submit(List<byte[]> values) {
    Engine.sendAll(values, value -> send(sources.record(value)));
  }

  @Override
  public void submitFailed(List<byte[]> values, IntFunction<? extends Exception> failure) {
    Engine.sendAll(
        values,
        value -> {
          var _ = failure.apply(Values.jobOf(value));
          return retry(value, 2, shape.dueAfter(1));
        });
  }

  @Override
  public void schedule(byte[] value, Instant due) {
    var _ = retry(value, 1, due.toEpochMilli());
  }

  @Override
  public void awaitRecorded() {
    // It stores only offsets, and is not charged for the last commit of those.
  }

  private CompletableFuture<?> run(ConsumerRecords<byte[], byte[]> records) {
    List<CompletableFuture<?>> sends = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      int attempt = awaitDue(record.headers().lastHeader(NEXT));
      if (!handler.succeeds(record.value()) && attempt < shape.attempts()) {
        sends.add(retry(record.value(), attempt + 1, shape.dueAfter(attempt)));
      }
    }
    return CompletableFuture.allOf(sends.toArray(CompletableFuture[]::new));
  }

  /** Gives the number of the attempt that is then due. */
  private static int awaitDue(@Nullable Header next) {
    if (next == null) {
      return 1;
    }
    ByteBuffer fields = ByteBuffer.wrap(next.value());
    int attempt = fields.getInt();
    Waits.forDuration(Duration.ofMillis(fields.getLong() - System.currentTimeMillis()));
    return attempt;
  }

  private CompletableFuture<?> retry(byte[] value, int attempt, long due) {
    var record = retries.record(value);
    var fields = ByteBuffer.allocate(Integer.BYTES + Long.BYTES).putInt(attempt).putLong(due);
    record.headers().add(NEXT, fields.array());
    return send(record);
  }

  private CompletableFuture<?> send(ProducerRecord<byte[], byte[]> record) {
    var acknowledged = new CompletableFuture<>();
    var _ =
        producer.send(
            record,
            (place, error) -> {
              if (error == null) {
                acknowledged.complete(place);
              } else {
                acknowledged.completeExceptionally(error);
              }
            });
    return acknowledged;
  }
}
