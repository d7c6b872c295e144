package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.TestServers;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Postgres goes back to an earlier time, and nobody touches a consumer group. */
class RestoreIT {
  private final String prefix = TestServers.uniqueName();
  private final String adopted = TestServers.uniqueName();
  private final String live = TestServers.uniqueName();
  private final String backup = TestServers.uniqueName();
  private final Database server = TestServers.newDatabase();

  @ParameterizedTest(name = "scheduler stopped meanwhile: {0}")
  @ValueSource(booleans = {true, false})
  @Execution(ExecutionMode.CONCURRENT)
  void everyRecordSinceTheBackupIsTakenInAgain(boolean stopped) throws Exception {
    createAdoptedTopicWithOneRecordSkippedByHand();
    Map<String, Object> settings = new HashMap<>(server.createSibling(live).springProperties());
    settings.put("reprise.topic-prefix", prefix);
    settings.put("reprise.adopt[0].topic", adopted);
    try (var rig = new Rig(settings)) {
      TestQueue queue = rig.queue();
      try (var worker =
          queue.worker(job -> job.id().equals("running") ? null : FakeWorker.succeed(job))) {
        queue.submit("done", "attempts-made=0");
        queue.submit("running", "attempts-made=0");
        queue.awaitState("done", "succeeded");
        eventually().until(() -> !runsOf(worker, "running").isEmpty());
        eventually()
            .until(() ->
                rig.sql("select from bookmark where feed = 'adopt'").query().listOfRows().size()
                    == 1);
        backUp();

        worker.report(FakeWorker.succeed(runsOf(worker, "running").get(0)));
        queue.submitMany(20, "attempts-made=0");
        rig.send(deadLetter("before the restore"));
        eventually().ignoreExceptions().until(() -> queue.count("succeeded") == 22);
        rig.awaitCommitted("jobs", rig.topics.jobs());
        rig.awaitCommitted("outcomes", rig.topics.outcomes());
        rig.awaitCommitted("adopt", adopted);

        if (stopped) {
          rig.stopOldestScheduler();
          restore();
          rig.addScheduler();
        } else {
          restore();
        }
        queue.submit("after", "attempts-made=0");
        rig.send(deadLetter("after the restore"));

        // The worker never answers for "running", so its success is the outcome read again.
        eventually().ignoreExceptions().until(() -> queue.count("succeeded") == 23);
        eventually()
            .ignoreExceptions()
            .untilAsserted(() ->
                assertThat(deadValues(rig))
                    .containsExactlyInAnyOrder("before the restore", "after the restore"));
        assertThat(runsOf(worker, "job-0")).hasSizeGreaterThan(1);
        assertThat(runsOf(worker, "done")).hasSize(1);
      }
    }
  }

  private void createAdoptedTopicWithOneRecordSkippedByHand() {
    Rig clients = Rig.shared();
    resultOf(clients.admin.createTopics(List.of(new NewTopic(adopted, 1, (short) 1))).all());
    resultOf(clients.producer.send(deadLetter("skipped")));
    var offsets = Map.of(new TopicPartition(adopted, 0), new OffsetAndMetadata(1));
    try (var operator = clients.consumer(new Topics(prefix).schedulerGroup("adopt"))) {
      operator.assign(offsets.keySet());
      operator.commitSync(offsets);
    }
  }

  private ProducerRecord<byte[], byte[]> deadLetter(String value) {
    return new ProducerRecord<>(adopted, value.getBytes(UTF_8));
  }

  private void backUp() {
    server.execute("alter database " + live + " allow_connections false");
    disconnectAnd("create database " + backup + " template " + live);
    server.execute("alter database " + live + " allow_connections true");
  }

  private void restore() {
    server.execute("alter database " + live + " allow_connections false");
    disconnectAnd("alter database " + live + " rename to " + TestServers.uniqueName());
    server.execute("alter database " + backup + " rename to " + live);
  }

  /** Repeats, because a connection that was just being made can escape. */
  private void disconnectAnd(String statement) {
    eventually()
        .ignoreExceptions()
        .untilAsserted(() -> {
          server.execute(
              "select pg_terminate_backend(pid) from pg_stat_activity where datname = '%s'"
                  .formatted(live));
          server.execute(statement);
        });
  }

  private static List<Dispatch> runsOf(FakeWorker worker, String id) {
    return worker.jobs().stream().filter(job -> job.id().equals(id)).toList();
  }

  private static List<String> deadValues(Rig rig) {
    return rig.sql("select convert_from(value, 'UTF8') from job join dead using (serial)")
        .query(String.class)
        .list();
  }
}
