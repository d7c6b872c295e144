package dev.reprise.worker.internal.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.beans.factory.BeanFactory;

/** The test's side of Kafka: it writes source records, reads the jobs, and sends them back. */
final class Bridge implements AutoCloseable {
  private static final int LARGEST = 30 << 20;
  private static final Map<String, Object> KAFKA =
      Map.of(
          "bootstrap.servers",
          TestServers.kafka(),
          "max.request.size",
          LARGEST,
          "allow.auto.create.topics",
          false);

  final String prefix = TestServers.uniqueName();
  final Topics topics = new Topics(prefix);

  private final Admin admin = Admin.create(KAFKA);
  private final List<JobRequest> jobs = new ArrayList<>();
  private final KafkaProducer<byte[], byte[]> producer =
      new KafkaProducer<>(KAFKA, new ByteArraySerializer(), new ByteArraySerializer());
  private final KafkaConsumer<byte[], byte[]> intake =
      new KafkaConsumer<>(KAFKA, new ByteArrayDeserializer(), new ByteArrayDeserializer());

  /** Creates the listeners' topics, and none of Reprise's. */
  Bridge(String... sources) throws Exception {
    for (String source : sources) {
      create(name(source));
    }
  }

  void create(String topic) throws Exception {
    create(topic, "max.message.bytes", LARGEST);
  }

  void create(String topic, String setting, Object value) throws Exception {
    var wanted = new NewTopic(topic, 1, (short) 1).configs(Map.of(setting, value.toString()));
    admin.createTopics(List.of(wanted)).all().get();
  }

  List<String> topicNames() throws Exception {
    return admin.listTopics().names().get().stream().filter(n -> n.startsWith(prefix)).toList();
  }

  String name(String listener) {
    return prefix + "-" + listener;
  }

  void publish(String source, Payload... records) {
    for (Payload record : records) {
      var _ = producer.send(record.toRecord(name(source), 0));
    }
    producer.flush();
  }

  /** Waits for the group's jobs, and fails if there are more. */
  List<JobRequest> jobs(String group, int count) {
    if (intake.assignment().isEmpty()) {
      intake.assign(List.of(new TopicPartition(topics.jobs(), 0)));
      intake.seekToBeginning(intake.assignment());
    }
    Supplier<List<JobRequest>> own =
        () -> jobs.stream().filter(job -> job.origin().group().equals(name(group))).toList();
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(60))
        .until(() -> {
          intake.poll(Duration.ofMillis(20)).forEach(r -> jobs.add(JobRequest.read(Payload.of(r))));
          return own.get().size() >= count;
        });
    assertThat(own.get()).hasSize(count);
    return own.get();
  }

  long committed(String group) throws Exception {
    var offsets = admin.listConsumerGroupOffsets(name(group)).partitionsToOffsetAndMetadata().get();
    return offsets.values().stream().mapToLong(OffsetAndMetadata::offset).sum();
  }

  void awaitCommitted(String group, long offset) {
    await().atMost(Duration.ofSeconds(60)).until(() -> committed(group) == offset);
  }

  /** Fails while the group has members. */
  void moveTo(String group, long offset) throws Exception {
    var place = Map.of(new TopicPartition(name(group), 0), new OffsetAndMetadata(offset));
    admin.alterConsumerGroupOffsets(name(group), place).all().get();
  }

  void expire(String source, long before) throws Exception {
    var partition = new TopicPartition(name(source), 0);
    admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(before))).all().get();
  }

  /** Runs the job's second attempt as the application's worker would. */
  static CompletableFuture<Result> retry(BeanFactory application, JobRequest job) {
    var dispatch =
        new Dispatch(
            "ticket",
            job.queue(),
            job.id(),
            job.type(),
            2,
            null,
            0,
            60_000,
            null,
            job.origin(),
            false,
            job.payload(),
            null);
    Route route = application.getBean(Handlers.class).find(job.queue(), job.type()).orElseThrow();
    return application
        .getBean(Invoker.class)
        .invoke(route, List.of(new Attempt(dispatch)))
        .thenApply(results -> results.get(0));
  }

  @Override
  public void close() {
    intake.close(CloseOptions.timeout(Duration.ZERO));
    producer.close();
    admin.close();
  }
}
