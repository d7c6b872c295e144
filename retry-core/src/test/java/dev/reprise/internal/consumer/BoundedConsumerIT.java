package dev.reprise.internal.consumer;

import static dev.reprise.internal.consumer.BoundedConsumer.MAX_RECORD_BYTES;
import static dev.reprise.internal.consumer.BoundedConsumer.POLL_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class BoundedConsumerIT {
  private static final byte[] LARGE = new byte[3 << 20];
  private static final byte[] SMALL = {1};

  private final TopicPartition partition = new TopicPartition(TestServers.uniqueName(), 0);

  @ParameterizedTest
  @CsvSource({"classic, value", "consumer, value", "classic, key", "classic, header"})
  void aPollOfRecordsThatCompressWellIsBoundedAndNoneIsMissed(String protocol, String largePart)
      throws Exception {
    var payload =
        switch (largePart) {
          case "value" -> new Payload(SMALL, LARGE, List.of());
          case "key" -> new Payload(LARGE, null, List.of());
          default -> new Payload(null, SMALL, List.of(new Header("h", LARGE)));
        };
    send(Collections.nCopies(15, payload));
    List<Long> offsets = new ArrayList<>();

    read(
        protocol,
        15,
        polled -> {
          assertThat(polled.count()).isLessThanOrEqualTo(Math.ceilDiv(POLL_BYTES, LARGE.length));
          for (var record : polled) {
            assertThat(Payload.of(record)).isEqualTo(payload);
            offsets.add(record.offset());
            assertThat(polled.nextOffsets().get(partition).offset())
                .isLessThanOrEqualTo(record.offset() + polled.count());
          }
        });

    assertThat(offsets).isEqualTo(LongStream.range(0, 15).boxed().toList());
  }

  @Test
  void aValueThatNoJobMayHaveIsLeftOutAndItsNeighboursAreWhole() throws Exception {
    var small = new Payload(SMALL, SMALL, List.of());
    send(
        List.of(
            small,
            new Payload(SMALL, new byte[MAX_RECORD_BYTES + 1], List.of()),
            new Payload(null, new byte[MAX_RECORD_BYTES], List.of())));
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();

    read("classic", 3, polled -> polled.forEach(records::add));

    assertThat(records).map(BoundedConsumer::isTooLarge).containsExactly(false, true, false);
    assertThat(records).map(BoundedConsumer::isIncomplete).containsExactly(false, true, false);
    assertThat(Payload.of(records.get(1))).isEqualTo(new Payload(SMALL, null, List.of()));
    assertThat(records.getLast().value()).hasSize(MAX_RECORD_BYTES);
  }

  private void send(List<Payload> records) throws Exception {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            TestServers.kafka(),
            "compression.type",
            "zstd",
            "max.request.size",
            30 << 20);
    var bytes = new ByteArraySerializer();
    try (var admin = Admin.create(settings);
        var producer = new KafkaProducer<>(settings, bytes, bytes)) {
      admin.createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1))).all().get();
      for (Payload record : records) {
        producer.send(record.toRecord(partition.topic(), 0)).get();
      }
    }
  }

  private void read(String protocol, int count, Consumer<ConsumerRecords<byte[], byte[]>> check) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            TestServers.kafka(),
            "group.protocol",
            protocol,
            "fetch.max.wait.ms",
            10);
    try (var consumer = new BoundedConsumer(settings)) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      await()
          .atMost(Duration.ofSeconds(60))
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> {
            check.accept(consumer.poll(Duration.ofMillis(100)));
            return consumer.position(partition) == count;
          });
    }
  }
}
