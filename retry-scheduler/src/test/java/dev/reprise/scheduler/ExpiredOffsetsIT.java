package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.TestServers;
import dev.reprise.store.Database;
import dev.reprise.store.job.Deletions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Kafka forgets the schedulers' groups, as it does when they have been empty for a week. */
class ExpiredOffsetsIT {
  private final String app = TestServers.uniqueName() + "-";
  private final String kept = app + "kept";
  private final String replaced = app + "replaced";
  private final String keptWithoutId = app + "kept-without-id";
  private final String replacedWithoutId = app + "replaced-without-id";

  @Test
  void nothingComesBackAndNothingInANewTopicIsSkipped() {
    String[] adopted = {kept, replaced, keptWithoutId, replacedWithoutId};
    Rig.createTopics(adopted);
    try (var rig = new Rig(Map.of("reprise.adopt[0].pattern", app + ".*"))) {
      var queue = new TestQueue(rig, "default");
      queue.submit("old", "backoff=invalid");
      Stream.of(adopted).forEach(topic -> send(rig, topic, "old", "old"));
      rig.send(new ProducerRecord<>(rig.topics.outcomes(), 0, null, null));
      eventually().ignoreExceptions().until(() -> queue.count("dead") == 9);
      rig.awaitCommitted("jobs", rig.topics.jobs());
      rig.awaitCommitted("outcomes", rig.topics.outcomes());
      Stream.of(adopted).forEach(topic -> rig.awaitCommitted("adopt", topic));
      List<Long> dead = rig.sql("select serial from dead").query(Long.class).list();
      rig.bean(Database.class).write(_ -> rig.bean(Deletions.class).discard(dead));
      rig.sql("update bookmark set topic_id = null where topic like '%-without-id'").update();

      rig.stopOldestScheduler();
      var groups = Stream.of("jobs", "outcomes", "adopt").map(rig.topics::schedulerGroup).toList();
      resultOf(rig.admin.deleteConsumerGroups(groups).all());
      replace(rig, replaced, replacedWithoutId);
      send(rig, kept, "a");
      send(rig, keptWithoutId, "b");
      send(rig, replaced, "c", "d", "e");
      send(rig, replacedWithoutId, "f");
      queue.submit("g", "backoff=invalid");
      rig.addScheduler();

      awaitDead(queue, "a", "b", "c", "d", "e", "f", "g");
      // No outcome has come since, and rescues wait for this commit.
      rig.awaitCommitted("outcomes", rig.topics.outcomes());
      assertThat(rig.sql("select topic from bookmark where topic_id is null").query().listOfRows())
          .isEmpty();

      // Under a running consumer, which stands at offset 1.
      replace(rig, replacedWithoutId);
      send(rig, replacedWithoutId, "h", "i");
      awaitDead(queue, "a", "b", "c", "d", "e", "f", "g", "h", "i");
    }
  }

  private static void send(Rig rig, String topic, String... values) {
    for (String value : values) {
      resultOf(rig.producer.send(new ProducerRecord<>(topic, value.getBytes(UTF_8))));
    }
  }

  private static void replace(Rig rig, String... topics) {
    resultOf(rig.admin.deleteTopics(List.of(topics)).all());
    Rig.createTopics(topics);
  }

  private static void awaitDead(TestQueue queue, String... values) {
    eventually().until(() -> queue.deadValues().containsAll(List.of(values)));
    assertThat(queue.deadValues()).containsExactlyInAnyOrder(values);
  }
}
