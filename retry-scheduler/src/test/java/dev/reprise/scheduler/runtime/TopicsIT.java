package dev.reprise.scheduler.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.EmbeddedKafka;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.KafkaNode;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.TestServers;
import dev.reprise.scheduler.SchedulerApplication;
import dev.reprise.wire.internal.Tier;
import dev.reprise.wire.internal.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Topics that others made, on a broker with ACLs and a policy, and what health says of them. */
class TopicsIT {
  private static final String SIZE = "max.message.bytes";
  private static final String TIME = "message.timestamp.type";

  private static JavaProcess broker;
  private static String servers;
  private static Admin admin;

  @BeforeAll
  static void startBroker(@TempDir Path folder) {
    KafkaNode node =
        KafkaNode.single(folder, Ports.free())
            .with(
                Map.of(
                    "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    "allow.everyone.if.no.acl.found", "true",
                    "create.topic.policy.class.name", ManagedBrokerPolicy.class.getName(),
                    "alter.config.policy.class.name", ManagedBrokerPolicy.class.getName(),
                    "broker.session.timeout.ms", "60000"));
    broker = node.process().flags(JavaProcess.QUICK_START).start();
    broker.awaitOutput(EmbeddedKafka.READY);
    servers = node.bootstrapServers();
    admin = Admin.create(Map.of("bootstrap.servers", servers));
  }

  @AfterAll
  static void stopBroker() {
    admin.close();
    broker.kill();
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void mendsUnsafeSettingsAndKeepsSafeChoices() throws Exception {
    var topics = new Topics(TestServers.uniqueName());
    String fast = topics.tier("default", Tier.FAST);
    create(
        topics.jobs(),
        1,
        Map.of(
            "retention.ms", "3600000",
            "retention.bytes", "1000000",
            "unclean.leader.election.enable", "true",
            "max.decompressed.message.bytes", "2000000"));
    create(topics.outcomes(), 9, Map.of("cleanup.policy", "compact", "retention.ms", "-1"));
    create(fast, 9, Map.of(SIZE, "50000000", "retention.ms", "7200000"));

    try (var upkeep = new Upkeep(topics, 2)) {
      upkeep.runUntil(() -> {
        assertThat(settings(topics.jobs()))
            .containsEntry(TIME, "LogAppendTime")
            .containsEntry(SIZE, "17825792")
            .containsEntry("max.decompressed.message.bytes", "18874368")
            .containsEntry("retention.ms", "604800000")
            .containsEntry("retention.bytes", "-1")
            .containsEntry("unclean.leader.election.enable", "false");
        assertThat(settings(topics.outcomes()))
            .containsEntry(TIME, "LogAppendTime")
            .containsEntry("cleanup.policy", "delete")
            .containsEntry("retention.ms", "-1");
        assertThat(settings(fast))
            .containsEntry(TIME, "LogAppendTime")
            .containsEntry(SIZE, "50000000")
            .containsEntry("retention.ms", "7200000");
        assertThat(upkeep.audit.warnings())
            .singleElement()
            .asString()
            .startsWith(topics.jobs() + ": has one partition");
      });
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void raisesTheLimitsOfTheFirstReleaseAndNamesWhatLacksReplicas() throws Exception {
    var topics = new Topics(TestServers.uniqueName());
    createAsFirstRelease(topics);

    try (var scheduler = start(topics, "reprise.scheduler.replicas=2")) {
      scheduler.getBean(TopicCatalog.class).provide("default");
      eventually(() -> {
        assertThat(settings(topics.jobs()))
            .containsEntry(SIZE, "17825792")
            .containsEntry("max.decompressed.message.bytes", "67108864");
        assertThat(settings(topics.tier("default", Tier.SLOW))).containsEntry(SIZE, "18874368");
      });
      scheduler.getBean(TopicCatalog.class).provide("new");
      eventually(() ->
          assertThat(warnings(scheduler))
              .satisfiesExactly(
                  few -> assertThat(few).contains(topics.jobs(), "factor of 1, not 2"),
                  none -> assertThat(none).contains(topics.tier("new", Tier.FAST))));
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void takesWhatAManagedBrokerAllows() throws Exception {
    var topics = new Topics(ManagedBrokerPolicy.LIMITED);
    String slow = topics.tier("default", Tier.SLOW);
    create(slow, 1, Map.of());
    // As if the scheduler had only Create, so that nothing can be mended afterwards.
    allow(topics.jobs(), AclOperation.READ, AclOperation.DESCRIBE_CONFIGS);

    try (var upkeep = new Upkeep(topics, 1)) {
      upkeep.runUntil(() -> {
        for (String topic : List.of(topics.jobs(), topics.tier("default", Tier.FAST), slow)) {
          assertThat(settings(topic))
              .containsEntry(SIZE, "8388608")
              .containsEntry(TIME, "LogAppendTime");
        }
        assertThat(upkeep.audit.warnings())
            .satisfiesExactlyInAnyOrder(
                jobs -> assertThat(jobs).contains(topics.jobs(), "is 8388608", "AlterConfigs"),
                jobs -> assertThat(jobs).contains(topics.jobs(), "memory", "AlterConfigs"),
                tiers ->
                    assertThat(tiers).contains(slow, "is 8388608", ManagedBrokerPolicy.REFUSAL));
      });
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void isDownWithTheCauseWhileACommonTopicCannotBeCreated() {
    try (var scheduler = start(new Topics(ManagedBrokerPolicy.FORBIDDEN))) {
      awaitDown(scheduler, "Create the topic forbidden.", ManagedBrokerPolicy.REFUSAL);
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void warnsOnceOfSettingsThatItMayNotSee() throws Exception {
    var topics = new Topics(TestServers.uniqueName());
    allow(topics.prefix(), AclOperation.READ, AclOperation.WRITE, AclOperation.CREATE);

    try (var upkeep = new Upkeep(topics, 1)) {
      upkeep.runUntil(() -> assertThat(upkeep.audit.warnings()).hasSize(1));
      upkeep.catalog.provide("new");
      upkeep.runUntil(() ->
          assertThat(upkeep.audit.warnings())
              .singleElement()
              .asString()
              .contains("and 2 more: the settings cannot be checked", "AlterConfigs"));
      assertThat(upkeep.logged).hasSize(1);
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void isDownWhileKafkaRefusesItsWritesAndReadyWithTheRightsOfTheFirstRelease() throws Exception {
    var topics = new Topics(TestServers.uniqueName());
    String tiers = topics.prefix() + ".retry.";
    createAsFirstRelease(topics);
    allow(topics.prefix(), AclOperation.READ, AclOperation.CREATE);
    allow(topics.jobs(), AclOperation.WRITE);
    var bytes = new ByteArrayDeserializer();
    Map<String, Object> member =
        Map.of("bootstrap.servers", servers, "group.id", topics.workerGroup("default"));

    try (var scheduler = start(topics);
        var worker = new KafkaConsumer<>(member, bytes, bytes);
        var client = Reprise.connect(servers, topics.prefix())) {
      worker.subscribe(topics.tiers("default"));
      while (worker.assignment().isEmpty()) {
        worker.poll(Duration.ofMillis(100));
      }
      client.submit(FailedJob.of("default", "t", "").attemptsMade(0)).join();

      awaitDown(scheduler, "Publishing due jobs fails", "TopicAuthorizationException", tiers);
      allow(tiers, AclOperation.WRITE);
      awaitDown(scheduler, "Sending the pulse fails", topics.control());
      allow(topics.control(), AclOperation.WRITE);
      eventually(() ->
          assertThat(warnings(scheduler)).singleElement().asString().contains("cannot be checked"));
    }
  }

  /** The part of a scheduler that sees to its topics, which needs no database. */
  private static final class Upkeep implements AutoCloseable {
    final List<String> logged = new CopyOnWriteArrayList<>();
    final KafkaClients kafka;
    final TopicCatalog catalog;
    final TopicAudit audit;

    Upkeep(Topics topics, int partitions) {
      var properties = new SchedulerProperties("7d", null, partitions, null);
      kafka = new KafkaClients(new KafkaProperties(), () -> List.of(servers), topics.prefix());
      catalog = new TopicCatalog(kafka, properties);
      catalog.provide("default");
      audit = new TopicAudit(kafka, catalog, properties, logged::add);
    }

    void runUntil(ThrowingRunnable assertion) {
      eventually(() -> {
        catalog.refresh();
        audit.run();
        assertion.run();
      });
    }

    @Override
    public void close() {
      kafka.close();
    }
  }

  /** Without a SpringApplication, several of which cannot set up logging at once. */
  private static ConfigurableApplicationContext start(Topics topics, String... more) {
    var scheduler = new AnnotationConfigApplicationContext();
    TestPropertyValues.of(TestServers.newDatabase().springProperties())
        .and(
            "spring.kafka.bootstrap-servers=" + servers,
            "reprise.topic-prefix=" + topics.prefix(),
            "reprise.scheduler.partitions=1")
        .and(more)
        .applyTo(scheduler);
    scheduler.register(SchedulerApplication.class);
    scheduler.refresh();
    return scheduler;
  }

  private static void create(String topic, int partitions, Map<String, String> settings)
      throws Exception {
    var wanted = new NewTopic(topic, partitions, (short) 1).configs(settings);
    admin.createTopics(List.of(wanted)).all().get();
  }

  private static void createAsFirstRelease(Topics topics) throws Exception {
    create(topics.jobs(), 1, Map.of(TIME, "LogAppendTime", SIZE, "4194304"));
    var others = Stream.of(topics.outcomes(), topics.dlq(), topics.control());
    for (String topic : Stream.concat(others, topics.tiers("default").stream()).toList()) {
      create(topic, 1, Map.of(TIME, "LogAppendTime", SIZE, "8388608"));
    }
  }

  /** The first ACL on a topic takes away every right that it does not give. */
  private static void allow(String topicPrefix, AclOperation... operations) throws Exception {
    var topics = new ResourcePattern(ResourceType.TOPIC, topicPrefix, PatternType.PREFIXED);
    var rights =
        Stream.of(operations)
            .map(right -> new AccessControlEntry("User:*", "*", right, AclPermissionType.ALLOW))
            .map(right -> new AclBinding(topics, right));
    admin.createAcls(rights.toList()).all().get();
  }

  private static Map<String, String> settings(String topic) throws Exception {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Map<String, String> settings = new HashMap<>();
    admin
        .describeConfigs(List.of(resource))
        .all()
        .get()
        .get(resource)
        .entries()
        .forEach(entry -> settings.put(entry.name(), entry.value()));
    return settings;
  }

  private static Health health(ConfigurableApplicationContext scheduler) {
    return scheduler.getBean(KafkaHealthIndicator.class).health();
  }

  /** Those of a scheduler that is ready all the same. */
  @SuppressWarnings("unchecked")
  private static List<String> warnings(ConfigurableApplicationContext scheduler) {
    Health health = health(scheduler);
    assertThat(health.getStatus()).as("%s", health).isEqualTo(Status.UP);
    return (List<String>) health.getDetails().getOrDefault("warnings", List.of());
  }

  private static void awaitDown(ConfigurableApplicationContext scheduler, String... cause) {
    eventually(() -> {
      Health health = health(scheduler);
      assertThat(health.getStatus()).isEqualTo(Status.DOWN);
      assertThat((String) health.getDetails().get("problem")).contains(cause);
    });
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .untilAsserted(assertion);
  }
}
