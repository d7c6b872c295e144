package dev.reprise.worker.internal.resend;

import static java.util.Objects.requireNonNull;

import dev.reprise.internal.deadletter.Resend;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handler;
import dev.reprise.worker.JobFailure;
import dev.reprise.worker.internal.link.Clients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/** Publishes the job's key, value and headers. It succeeds once Kafka has acknowledged them. */
public final class ResendHandler implements Handler, AutoCloseable {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int MAX_KNOWN_TOPICS = 10_000;

  private record Connection(Sender sender, Admin admin) {}

  private record Lookup(KafkaFuture<TopicDescription> description, long askedAt) {}

  private final String clientId;
  private final @Nullable String topic;
  private final String[] origins;
  private final Clients clients;
  private final Topics own;
  private final Map<String, Lookup> lookups = new ConcurrentHashMap<>();
  private @Nullable Connection connection;

  /** Throws {@link InvalidFieldException} for settings that cannot work. Connects at first use. */
  public ResendHandler(String type, ResendSettings settings, Clients clients, Topics own) {
    this.clients = clients;
    this.own = own;
    clientId = "reprise-resend-" + type.replace(':', '-');
    topic = settings.topic() == null ? null : settings.topic().strip();
    origins = settings.originTopics().stream().map(String::strip).toArray(String[]::new);
    if ((topic == null) == (origins.length == 0)) {
      throw new InvalidFieldException("kafka", "give either topic or origin-topics");
    }
    if (topic != null && (!topic.matches("[\\w.-]{1,249}") || isInternal(topic))) {
      throw InvalidFieldException.of("kafka.topic", topic, "is not a topic that jobs may go to");
    }
  }

  @Override
  public CompletableFuture<String> handle(Attempt attempt)
      throws InterruptedException, ExecutionException {
    Origin origin = attempt.origin().orElse(null);
    String destination = topic != null ? topic : allowed(origin);
    Connection kafka = connect();
    int partitions = partitionsOf(destination, kafka.admin());
    Integer was = origin != null && origin.topic().equals(destination) ? origin.partition() : null;
    Payload record = Resend.prepare(attempt.payload(), attempt.queue(), attempt.id());
    Integer partition = was != null && was >= 0 && was < partitions ? was : null;
    return kafka.sender().send(record.toRecord(destination, partition));
  }

  private String allowed(@Nullable Origin origin) {
    if (origin == null) {
      throw JobFailure.named("no-origin", "The job does not say which topic it came from")
          .permanent();
    }
    if (isInternal(origin.topic()) || !PatternMatchUtils.simpleMatch(origins, origin.topic())) {
      throw JobFailure.named(
              "origin-not-allowed", origin.topic() + " is not among the handler's origin-topics")
          .permanent();
    }
    return origin.topic();
  }

  /** Whoever can submit a job must not thereby write dispatches, outcomes or pulses. */
  private boolean isInternal(String name) {
    return name.startsWith("__")
        || name.startsWith(own.prefix() + ".retry.")
        || Set.of(own.jobs(), own.outcomes(), own.control(), own.dlq()).contains(name);
  }

  /**
   * Fails for a missing topic, which a producer might have the broker create with nobody reading.
   */
  private int partitionsOf(String name, Admin admin)
      throws InterruptedException, ExecutionException {
    if (lookups.size() > MAX_KNOWN_TOPICS) {
      lookups.clear();
    }
    long now = System.nanoTime();
    Lookup lookup =
        lookups.compute(
            name,
            (n, last) ->
                last != null
                        && now - last.askedAt() < FRESH_NANOS
                        && !last.description().isCompletedExceptionally()
                    ? last
                    : new Lookup(
                        requireNonNull(admin.describeTopics(List.of(n)).topicNameValues().get(n)),
                        now));
    try {
      return requireNonNull(lookup).description().get().partitions().size();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException missing) {
        throw JobFailure.named("unknown-topic", "The topic " + name + " does not exist", missing);
      }
      throw e;
    }
  }

  private synchronized Connection connect() {
    if (connection == null) {
      connection = new Connection(new Sender(clients, clientId), clients.admin(clientId));
    }
    return connection;
  }

  @Override
  public synchronized void close() {
    if (connection != null) {
      connection.sender().close();
      connection.admin().close(Duration.ZERO);
    }
  }
}
