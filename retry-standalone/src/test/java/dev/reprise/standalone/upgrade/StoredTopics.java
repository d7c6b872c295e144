package dev.reprise.standalone.upgrade;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A broker's topics with their settings and records, and its groups' offsets. */
record StoredTopics(List<Topic> topics, List<Message> records, List<Commit> commits) {
  /** The identity is the part of a topic's id that schedulers store. */
  record Topic(String name, long identity, int partitions, Map<String, String> settings) {}

  record Header(String name, byte[] value) {}

  record Message(String topic, int partition, byte[] key, byte[] value, List<Header> headers) {}

  record Commit(String group, String topic, int partition, long offset, String metadata) {}

  static StoredTopics read(String kafka) throws ExecutionException, InterruptedException {
    Map<String, Object> connection = Map.of("bootstrap.servers", kafka);
    var stored = new StoredTopics(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try (Admin admin = Admin.create(connection);
        var consumer =
            new KafkaConsumer<>(
                connection, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      // Before the records, so that no offset is past them.
      for (var group : admin.listGroups().all().get()) {
        admin
            .listConsumerGroupOffsets(group.groupId())
            .partitionsToOffsetAndMetadata()
            .get()
            .forEach((at, commit) ->
                stored.commits.add(
                    new Commit(
                        group.groupId(),
                        at.topic(),
                        at.partition(),
                        commit.offset(),
                        commit.metadata())));
      }
      List<TopicPartition> partitions = new ArrayList<>();
      for (String name : new TreeSet<>(admin.listTopics().names().get())) {
        Topic topic = describe(admin, name);
        stored.topics.add(topic);
        // Pulses are only ever read from the end.
        for (int n = 0; n < topic.partitions && !name.endsWith(".control"); n++) {
          partitions.add(new TopicPartition(name, n));
        }
      }
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(at -> consumer.position(at) < ends.get(at))) {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          List<Header> headers =
              Arrays.stream(record.headers().toArray())
                  .map(header -> new Header(header.key(), header.value()))
                  .toList();
          stored.records.add(
              new Message(
                  record.topic(), record.partition(), record.key(), record.value(), headers));
        }
      }
    }
    return stored;
  }

  /** Creates the topics, and gives each one's new identity by its old one. */
  Map<Long, Long> create(Admin admin) throws ExecutionException, InterruptedException {
    var created =
        admin.createTopics(
            topics.stream()
                .map(t -> new NewTopic(t.name, t.partitions, (short) 1).configs(t.settings))
                .toList());
    Map<Long, Long> identities = new HashMap<>();
    for (Topic topic : topics) {
      identities.put(topic.identity, created.topicId(topic.name).get().getLeastSignificantBits());
    }
    return identities;
  }

  /** In their order, the records get the offsets that they had. */
  void fill(String kafka, Admin admin) throws ExecutionException, InterruptedException {
    Map<String, Object> settings = Map.of("bootstrap.servers", kafka, "linger.ms", 0);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (Message message : records) {
        var record =
            new ProducerRecord<>(message.topic, message.partition, message.key, message.value);
        message.headers.forEach(header -> record.headers().add(header.name, header.value));
        producer.send(record).get();
      }
    }
    for (Commit commit : commits) {
      var offset =
          Map.of(
              new TopicPartition(commit.topic, commit.partition),
              new OffsetAndMetadata(commit.offset, commit.metadata));
      admin.alterConsumerGroupOffsets(commit.group, offset).all().get();
    }
  }

  private static Topic describe(Admin admin, String name)
      throws ExecutionException, InterruptedException {
    var topic = admin.describeTopics(List.of(name)).allTopicNames().get().get(name);
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    Map<String, String> settings =
        admin.describeConfigs(List.of(resource)).all().get().get(resource).entries().stream()
            .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
            .collect(toMap(ConfigEntry::name, ConfigEntry::value));
    return new Topic(
        name,
        topic.topicId().getLeastSignificantBits(),
        topic.partitions().size(),
        new TreeMap<>(settings));
  }
}
