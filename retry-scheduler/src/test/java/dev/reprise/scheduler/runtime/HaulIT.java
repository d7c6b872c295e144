package dev.reprise.scheduler.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class HaulIT {
  @Test
  void boundsRecordsThatCompressWellAndMissesNone() throws Exception {
    String topic = TestServers.uniqueName();
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            TestServers.kafka(),
            "compression.type",
            "lz4",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            Haul.RECORDS_PER_POLL);
    var serializer = new ByteArraySerializer();
    var deserializer = new ByteArrayDeserializer();
    try (var admin = Admin.create(settings);
        var producer = new KafkaProducer<>(settings, serializer, serializer);
        var consumer = new KafkaConsumer<>(settings, deserializer, deserializer)) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
      for (int i = 0; i < 500; i++) {
        producer.send(new ProducerRecord<>(topic, new byte[100_000])).get();
      }
      consumer.assign(List.of(new TopicPartition(topic, 0)));

      List<Integer> sizes = new ArrayList<>();
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> {
            var haul = new Haul();
            haul.fill(consumer, Duration.ofSeconds(1));
            sizes.add(haul.records.size());
            return sizes.stream().mapToInt(size -> size).sum() == 500;
          });

      assertThat(sizes).allMatch(size -> size < 300);
    }
  }
}
