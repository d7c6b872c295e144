package dev.reprise.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.internal.deadletter.Resend;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import tools.jackson.databind.JsonNode;

/** An application's dead letter is adopted, sent back to it, and fails there again. */
class ResendIT {
  private final String orders = TestServers.uniqueName();
  private final String deadLetters = orders + "-dlt";
  private final Map<String, Object> client =
      Map.of(
          "bootstrap.servers",
          TestServers.kafka(),
          "group.id",
          orders + "-app",
          "auto.offset.reset",
          "earliest");

  @Test
  void aReplayedDeadLetterReachesItsTopicAndIsKnownWhenItComesBack() throws Exception {
    try (Admin admin = Admin.create(client)) {
      admin
          .createTopics(
              Stream.of(orders, deadLetters).map(name -> new NewTopic(name, 1, (short) 1)).toList())
          .all()
          .get();
    }
    Map<String, Object> settings =
        Map.of(
            "reprise.adopt[0].topic",
            deadLetters,
            "reprise.adopt[0].type",
            "resend",
            "reprise.worker.handlers.resend.kafka.topic",
            orders);
    var producers =
        new DefaultKafkaProducerFactory<>(client, new StringSerializer(), new StringSerializer());
    var template = new KafkaTemplate<>(producers);
    var recoverer = new DeadLetterPublishingRecoverer(template);
    try (Product product = Product.start(settings);
        var app = new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer())) {
      Rest rest = product.rest();
      app.subscribe(List.of(orders));
      template.send(orders, "key", "order 7").get();
      recoverer.accept(next(app), new IllegalStateException("no stock"));
      String first = awaitDead(rest).get("id").asString();

      JsonNode origin = rest.post("/v1/dlq/replays", "{\"dryRun\": true}").at("/origins/0");
      assertThat(origin.get("topic").asString()).isEqualTo(orders);
      assertThat(origin.get("consumerGroups").valueStream().map(JsonNode::asString))
          .containsExactly(orders + "-app");

      rest.post("/v1/dlq/replays", "{}");
      ConsumerRecord<String, String> again = next(app);
      assertThat(List.of(again.key(), again.value())).containsExactly("key", "order 7");
      assertThat(again.headers()).extracting(header -> header.key()).containsExactly(Resend.HEADER);
      rest.awaitState("default", first, "succeeded");

      recoverer.accept(again, new IllegalStateException("still no stock"));
      assertThat(awaitDead(rest).at("/previous/id").asString()).isEqualTo(first);
    } finally {
      producers.destroy();
    }
  }

  private static ConsumerRecord<String, String> next(KafkaConsumer<String, String> app) {
    return await()
        .atMost(Rest.PATIENCE)
        .pollInSameThread()
        .until(() -> app.poll(Duration.ofMillis(100)), records -> !records.isEmpty())
        .iterator()
        .next();
  }

  private static JsonNode awaitDead(Rest rest) {
    return await()
        .atMost(Rest.PATIENCE)
        .until(() -> rest.get("/v1/dlq").at("/items/0"), JsonNode::isObject);
  }
}
