package dev.reprise.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.scheduler.intake.Intake;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records whose ids are taken, and one that stands for a larger one. */
@Execution(ExecutionMode.CONCURRENT)
class IntakeIT {
  private static final Payload CUSTOMER = new Payload(null, "42".getBytes(UTF_8), List.of());

  private final Rig rig = Rig.shared();
  private final TestQueue queue = rig.queue();

  @Test
  void aNewFailureWithTheIdOfAnEndedJobIsKeptAndCanBeReplayed() throws Exception {
    try (var worker = queue.worker(FakeWorker::succeed)) {
      queue.submit("sync", CUSTOMER, "attempts-made=0", origin(10));
      queue.awaitState("sync", "succeeded");

      queue.submit("sync", CUSTOMER, "attempts-made=0", origin(9999));
      queue.awaitCount("dead", 1);
      assertThat(queue.deaths()).containsExactly("id-conflict");
      rig.replay(
          rig.sql("select max(serial) from job where queue = ?", queue.name())
              .query(Long.class)
              .single());

      queue.awaitCount("succeeded", 2);
      assertThat(worker.jobs()).map(job -> job.origin().offset()).containsExactly(10L, 9999L);
    }
  }

  @ParameterizedTest(name = "in one batch: {0}")
  @ValueSource(booleans = {true, false})
  void eachFailureIsKeptOnceAndItsRepeatsAreCounted(boolean together) {
    takeIn(
        together,
        Stream.of(1, 2, 3, 1, 2, 3, 3)
            .map(offset -> queue.record("sync", tracedAnew(), "backoff=1h", origin(offset))));

    assertThat(queue.count("waiting")).isEqualTo(1);
    assertThat(queue.deaths()).containsExactly("id-conflict", "id-conflict");
    assertThat(rig.counted("reprise.jobs.repeated", queue.name())).isEqualTo(4);
  }

  @ParameterizedTest(name = "in one batch: {0}")
  @ValueSource(booleans = {true, false})
  void aCorrectedRecordTakesTheIdOfTheInvalidOnesWhichAreKept(boolean together) {
    takeIn(
        together,
        Stream.of("10", "soon", "1h", "10", "soon", "1h")
            .map(backoff -> queue.record("a", CUSTOMER, "backoff=" + backoff)));

    assertThat(queue.state("a")).isEqualTo("waiting");
    assertThat(queue.deaths()).containsExactly("invalid", "invalid");
    assertThat(rig.counted("reprise.jobs.repeated", queue.name())).isEqualTo(3);
  }

  @Test
  void aJobWhoseProducerFoundItTooLargeDiesForThatReason() {
    queue.submit("a", "error=too-large", "error-permanent=true", origin(1));

    queue.awaitState("a", "dead too-large");
  }

  private static String origin(int offset) {
    return "origin={\"topic\": \"orders\", \"partition\": 0, \"offset\": " + offset + "}";
  }

  /** As an instrumented producer sends it. */
  private static Payload tracedAnew() {
    var headers = List.of(Header.of("a", "b"), Header.of("traceparent", "00-" + System.nanoTime()));
    return new Payload(null, CUSTOMER.value(), headers);
  }

  /** Past Kafka, which would decide itself where a batch ends. */
  private void takeIn(boolean together, Stream<ProducerRecord<byte[], byte[]>> records) {
    List<ConsumerRecord<byte[], byte[]>> polled =
        records
            .map(sent -> {
              var record = new ConsumerRecord<>(sent.topic(), 0, 0, sent.key(), sent.value());
              sent.headers().forEach(record.headers()::add);
              return record;
            })
            .toList();
    Intake intake = rig.bean(Intake.class);
    if (together) {
      intake.handle(polled);
    } else {
      polled.forEach(record -> intake.handle(List.of(record)));
    }
  }
}
