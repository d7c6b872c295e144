package dev.reprise.worker.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.embedded.TestServers;
import dev.reprise.wire.Dispatch;
import dev.reprise.wire.JobRequest;
import dev.reprise.wire.Payload;
import dev.reprise.wire.Topics;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.Route;
import dev.reprise.worker.invoke.Invoker;
import dev.reprise.worker.invoke.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.beans.factory.BeanFactory;

/** The test's side of Kafka: it writes source records, reads the jobs, and sends them back. */
final class Bridge implements AutoCloseable {
  private static final Map<String, Object> KAFKA = Map.of("bootstrap.servers", TestServers.kafka());

  final String prefix = TestServers.uniqueName();

  private final Admin admin = Admin.create(KAFKA);
  private final String jobsTopic = new Topics(prefix).jobs();
  private final List<JobRequest> jobs = new ArrayList<>();
  private final KafkaProducer<byte[], byte[]> producer =
      new KafkaProducer<>(KAFKA, new ByteArraySerializer(), new ByteArraySerializer());
  private final KafkaConsumer<byte[], byte[]> intake =
      new KafkaConsumer<>(KAFKA, new ByteArrayDeserializer(), new ByteArrayDeserializer());

  Bridge(String... sources) throws Exception {
    var topics = Stream.concat(Stream.of(jobsTopic), Stream.of(sources).map(this::name));
    admin.createTopics(topics.map(topic -> new NewTopic(topic, 1, (short) 1)).toList()).all().get();
    limitJobsTo(100_000);
    intake.assign(List.of(new TopicPartition(jobsTopic, 0)));
    intake.seekToBeginning(intake.assignment());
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

  void rewind(String group) throws Exception {
    var start = Map.of(new TopicPartition(name(group), 0), new OffsetAndMetadata(0));
    admin.alterConsumerGroupOffsets(name(group), start).all().get();
  }

  void limitJobsTo(int bytes) throws Exception {
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, jobsTopic);
    var limit = new ConfigEntry("max.message.bytes", Integer.toString(bytes));
    var change = List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET));
    admin.incrementalAlterConfigs(Map.of(topic, change)).all().get();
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
            job.payload());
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
