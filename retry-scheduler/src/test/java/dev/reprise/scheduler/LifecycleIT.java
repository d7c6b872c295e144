package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.TestServers;
import dev.reprise.wire.internal.Dispatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Schedulers that come and go, and jobs that expire. */
class LifecycleIT {
  @Test
  void aRollingRestartRepeatsNoRunAndOnlyFinishedJobsExpire() throws Exception {
    try (var rig = new Rig(Map.of("reprise.scheduler.retention", "1s"))) {
      TestQueue queue = rig.queue();
      var done = new AtomicBoolean();
      try (var worker =
          queue.worker(job -> done.get() ? FakeWorker.succeed(job) : FakeWorker.fail(job))) {
        queue.submit("dead", "max-attempts=1");
        queue.submitMany(50, "backoff=200ms", "max-attempts=10000", "tags=x");
        eventually().until(() -> worker.runs.size() > 100);
        rig.addScheduler();
        rig.stopOldestScheduler();
        done.set(true);

        eventually()
            .untilAsserted(() ->
                assertThat(rig.sql("select id from job").query(String.class).list())
                    .containsExactly("dead"));
        assertThat(worker.jobs()).extracting(Dispatch::ticket).doesNotHaveDuplicates();
        assertThat(rig.sql("select count(*) from attempt").query(Long.class).single()).isOne();
        assertThat(rig.sql("select count(*) from job_tag").query(Long.class).single()).isZero();
        assertThat(queue.count("succeeded")).isZero();
      }
    }
  }

  @Test
  void anOffsetFromADeletedTopicSkipsNothingInItsSuccessor() throws Exception {
    try (var rig = new Rig(Map.of())) {
      TestQueue queue = rig.queue();
      String jobs = rig.topics.jobs();
      String group = rig.topics.schedulerGroup("jobs");
      queue.submitMany(5, "backoff=1h");
      queue.awaitCount("waiting", 5);
      rig.stopOldestScheduler();
      var commits = rig.admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
      assertThat(commits.get(new TopicPartition(jobs, 0)).offset()).isEqualTo(5);

      rig.admin.deleteTopics(List.of(jobs)).all().get();
      var anew = List.of(new NewTopic(jobs, 2, (short) 1));
      eventually().ignoreExceptions().untilAsserted(() -> rig.admin.createTopics(anew).all().get());
      // As a consumer does that commits before it has noticed.
      eventually()
          .ignoreExceptions()
          .during(Duration.ofSeconds(1))
          .until(() -> {
            rig.admin.alterConsumerGroupOffsets(group, commits).all().get();
            return true;
          });
      Map<String, Object> client = Map.of("bootstrap.servers", TestServers.kafka());
      try (var producer =
          new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
        for (int i = 0; i < 8; i++) {
          producer.send(new ProducerRecord<>(jobs, 0, null, "new")).get();
        }
      }
      rig.addScheduler();

      new TestQueue(rig, "default").awaitCount("waiting", 8);
    }
  }

  @Test
  void theClaimsOfASchedulerThatDiedAreInherited() throws Exception {
    Rig rig = Rig.shared();
    TestQueue queue = rig.queue();
    queue.submit("a", "backoff=1h");
    queue.awaitState("a", "waiting");
    rig.sql(
            "with lease as (insert into scheduler (seen_at) values (now() - interval '1 min') returning id)"
                + " update pending set due_at = now(), claim = (select id from lease) where serial = ?",
            queue.serial("a"))
        .update();
    try (var worker = queue.worker(FakeWorker::succeed)) {
      queue.awaitState("a", "succeeded");
      assertThat(worker.runs).hasSize(1);
    }
  }
}
