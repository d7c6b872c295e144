package dev.reprise.chaos;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.EmbeddedKafka;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.KafkaNode;
import dev.reprise.embedded.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A broker with a SASL_SSL listener, on which nothing is allowed without an ACL. */
final class SecureKafka implements AutoCloseable {
  private static final String PASSWORD = "for-this-test";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  private final int port = Ports.free();
  private final Path keys;
  private final KafkaNode node;
  private final JavaProcess broker;

  SecureKafka(Path folder, List<String> users) throws Exception {
    keys = folder.resolve("keys.p12");
    List<String> keytool =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                keys.toString()));
    Collections.addAll(
        keytool,
        ("-genkeypair -keyalg EC -dname CN=kafka -ext san=ip:127.0.0.1 -storepass " + PASSWORD)
            .split(" ", -1));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    String accounts =
        users.stream().map(user -> "user_" + user + "=\"" + PASSWORD + "\"").collect(joining(" "));
    node =
        KafkaNode.single(folder.resolve("kafka"), Ports.free())
            .withListener("SECURE", "SASL_SSL", port)
            .with(
                Map.of(
                    "ssl.keystore.location", keys.toString(),
                    "ssl.keystore.password", PASSWORD,
                    "sasl.enabled.mechanisms", "PLAIN",
                    "listener.name.secure.plain.sasl.jaas.config", LOGIN + accounts + ";",
                    "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    // The broker itself and the test, on the plain listener.
                    "super.users", "User:ANONYMOUS",
                    "broker.session.timeout.ms", "60000"));
    broker = node.process().flags(Service.FLAGS).start();
  }

  /** Each row is a principal, a resource type, a name and an operation. */
  void allow(List<List<String>> rows) throws Exception {
    broker.awaitOutput(EmbeddedKafka.READY);
    try (Admin admin = admin()) {
      admin.createAcls(rows.stream().map(SecureKafka::binding).toList()).all().get();
    }
  }

  /** Creates a topic as a client that knows no better would. */
  void createWithDefaults(String topic) throws Exception {
    try (Admin admin = admin()) {
      admin.createTopics(List.of(new NewTopic(topic, 6, (short) 1))).all().get();
    }
  }

  private Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", node.bootstrapServers()));
  }

  private static AclBinding binding(List<String> row) {
    String name = row.get(2);
    return new AclBinding(
        new ResourcePattern(
            ResourceType.fromString(row.get(1)),
            name.replace("*", ""),
            name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL),
        new AccessControlEntry(
            "User:" + row.get(0),
            "*",
            AclOperation.fromString(row.get(3).replace("Configs", "_Configs")),
            AclPermissionType.ALLOW));
  }

  Map<String, Object> springProperties(String user) {
    return Map.of(
        "spring.kafka.bootstrap-servers",
        "127.0.0.1:" + port,
        "spring.kafka.security.protocol",
        "SASL_SSL",
        "spring.kafka.ssl.trust-store-location",
        "file:" + keys,
        "spring.kafka.ssl.trust-store-password",
        PASSWORD,
        "spring.kafka.properties.sasl.mechanism",
        "PLAIN",
        "spring.kafka.properties.sasl.jaas.config",
        login(user));
  }

  Map<String, Object> clientProperties(String user) {
    return Map.of(
        "bootstrap.servers",
        "127.0.0.1:" + port,
        "security.protocol",
        "SASL_SSL",
        "ssl.truststore.location",
        keys.toString(),
        "ssl.truststore.password",
        PASSWORD,
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        login(user));
  }

  private static String login(String user) {
    return LOGIN + "username=\"" + user + "\" password=\"" + PASSWORD + "\";";
  }

  @Override
  public void close() {
    broker.close();
  }
}
