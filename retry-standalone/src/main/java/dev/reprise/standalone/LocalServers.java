package dev.reprise.standalone;

import dev.reprise.embedded.EmbeddedKafka;
import dev.reprise.embedded.EmbeddedPostgres;
import dev.reprise.embedded.KafkaNode;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Supplies what the configuration leaves out: a broker, a database and an API token. */
final class LocalServers implements ApplicationContextInitializer<GenericApplicationContext> {
  static final String BROKERS = "spring.kafka.bootstrap-servers";
  static final String TOKEN = "reprise.api.token";
  private static final String DATABASE = "spring.datasource.url";

  private final DataFolder folder;
  private final int kafkaPort;
  private final Map<String, Object> supplied = new HashMap<>();

  LocalServers(DataFolder folder, int kafkaPort) {
    this.folder = folder;
    this.kafkaPort = kafkaPort;
  }

  @Override
  public void initialize(GenericApplicationContext context) {
    ConfigurableEnvironment environment = context.getEnvironment();
    Binder configured = Binder.get(environment);
    int httpPort = configured.bind("server.port", Integer.class).orElse(8080);
    requireFree(httpPort, "--http-port");
    if (!configured.bind(BROKERS, Bindable.listOf(String.class)).isBound()) {
      if (kafkaPort == httpPort) {
        throw new Refusal("--http-port and --kafka-port are both %d.", httpPort);
      }
      requireFree(kafkaPort, "--kafka-port");
      startKafka(context);
    }
    if (!environment.containsProperty(DATABASE)) {
      startPostgres();
    }
    if (environment.getProperty(TOKEN, "").isBlank()) {
      try {
        supplied.put(TOKEN, Secrets.keptIn(folder.token()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    environment.getPropertySources().addFirst(new MapPropertySource("local servers", supplied));
  }

  boolean hasEmbeddedKafka() {
    return supplied.containsKey(BROKERS);
  }

  boolean hasEmbeddedPostgres() {
    return supplied.containsKey(DATABASE);
  }

  boolean hasGeneratedToken() {
    return supplied.containsKey(TOKEN);
  }

  DataFolder folder() {
    return folder;
  }

  /** The broker starts while the beans are made, and is awaited before any of them runs. */
  private void startKafka(GenericApplicationContext context) {
    // With no replica, only the disk can keep an acknowledged record through a power cut.
    KafkaNode node =
        KafkaNode.single(folder.kafka(), kafkaPort)
            .with(Map.of("log.flush.interval.messages", "1"));
    var broker =
        CompletableFuture.supplyAsync(() -> EmbeddedKafka.start(node), Thread.ofPlatform()::start);
    context.registerBean("brokerStarted", SmartInitializingSingleton.class, () -> broker::join);
    stopAfterTheApplication(
        () -> broker.thenAccept(EmbeddedKafka::close).exceptionally(e -> null).join());
    supplied.put(BROKERS, node.bootstrapServers());
  }

  private void startPostgres() {
    EmbeddedPostgres postgres = EmbeddedPostgres.start(folder.postgres(), Ports.free());
    stopAfterTheApplication(postgres::close);
    supplied.putAll(postgres.database().springProperties());
  }

  private static void stopAfterTheApplication(Runnable stop) {
    SpringApplication.getShutdownHandlers().add(stop);
  }

  private static void requireFree(int port, String option) {
    if (port < 1 || port > 65_535) {
      throw new Refusal("%s must be from 1 to 65535, not %d.", option, port);
    }
    if (!Ports.isFree(port)) {
      throw new Refusal("port %d is in use or reserved. Choose another with %s.", port, option);
    }
  }
}
