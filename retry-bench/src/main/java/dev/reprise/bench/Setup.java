package dev.reprise.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.reprise.embedded.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * What one contender is given.
 *
 * @param kafka the broker's bootstrap servers
 * @param database an empty database of its own
 * @param topicPrefix begins its topics and groups, since all contenders share the broker
 * @param scale multiplies counts and durations; 1 except in a smoke run
 * @param duration how long a soak lasts
 * @param overrides Spring properties from {@code --set}, for Reprise alone
 * @param jvmFlags for any further JVM that it starts
 * @param folder for the logs of those
 */
public record Setup(
    String kafka,
    Database database,
    String topicPrefix,
    double scale,
    Duration duration,
    Map<String, String> overrides,
    List<String> jvmFlags,
    Path folder) {

  public int scaled(int count) {
    return (int) Math.max(1, Math.round(count * scale));
  }

  public Duration scaled(Duration duration) {
    return Duration.ofMillis(Math.round(duration.toMillis() * scale));
  }

  public void createTopics(List<String> names, int partitions) {
    var topics = names.stream().map(name -> new NewTopic(name, partitions, (short) 1)).toList();
    try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", kafka))) {
      admin.createTopics(topics).all().toCompletionStage().toCompletableFuture().join();
    }
  }

  /** For the odd query: each one opens a connection. */
  public JdbcClient jdbc() {
    return JdbcClient.create(
        new DriverManagerDataSource(database.url(), database.user(), database.password()));
  }

  /** A pool that is not yet started, and so can still be configured. */
  public HikariDataSource pool() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(database.url());
    pool.setUsername(database.user());
    pool.setPassword(database.password());
    return pool;
  }

  /** The properties that point Reprise at these servers; a mutable map. */
  public Map<String, Object> springProperties() {
    Map<String, Object> properties = new HashMap<>(database.springProperties());
    properties.put("spring.kafka.bootstrap-servers", kafka);
    properties.put("reprise.topic-prefix", topicPrefix);
    properties.putAll(overrides);
    return properties;
  }
}
