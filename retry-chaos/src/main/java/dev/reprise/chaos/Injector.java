package dev.reprise.chaos;

import static java.util.Objects.requireNonNull;

import dev.reprise.embedded.EmbeddedKafka;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.Waits;
import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Tier;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.UnknownTopicIdException;

/** Carries out faults, and undoes each after its time. They overlap, but never on one victim. */
final class Injector implements AutoCloseable {
  /** Holds lie on both sides of the lease's term, the groups' sessions and the idle timeout. */
  private static final int LONGEST_HOLD_MILLIS = 11_000;

  /** What a fault does to its victim. */
  private record Blow(String victim, Runnable action) {}

  private final Cluster cluster;
  private final Random random;
  private final Consumer<String> log;
  private final Admin admin;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, CompletableFuture<?>> latest = new HashMap<>();

  Injector(Cluster cluster, long seed, Consumer<String> log) {
    this.cluster = cluster;
    this.log = log;
    random = new Random(seed);
    admin =
        Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, cluster.bootstrapServers));
  }

  /** Waits until the fault's victim has got over the one before, and starts it. */
  void start(Fault fault) {
    Duration hold = Duration.ofMillis(random.nextInt(500, LONGEST_HOLD_MILLIS));
    Blow blow = aim(fault, hold);
    // With two of three brokers away, Kafka would only be down, which the outage phase covers.
    String turn = blow.victim().startsWith("broker") ? "brokers" : blow.victim();
    latest.getOrDefault(turn, CompletableFuture.completedFuture(null)).join();
    boolean held = fault.name().matches("(FREEZE|CUT|STALL).*");
    log.accept(
        fault + ": " + blow.victim() + (held ? " for " + FaultRun.seconds(hold.toNanos()) : ""));
    latest.put(turn, CompletableFuture.runAsync(blow.action(), threads));
  }

  /** Waits until every fault is undone. */
  void awaitAll() {
    latest.values().forEach(CompletableFuture::join);
  }

  private Blow aim(Fault fault, Duration hold) {
    Service scheduler = pick(cluster.all(Service.Kind.SCHEDULER));
    Service worker = pick(cluster.all(Service.Kind.WORKER));
    JavaProcess broker = pick(cluster.brokers);
    String brokerName = "broker-" + cluster.brokers.indexOf(broker);
    return switch (fault) {
      case KILL_SCHEDULER -> restart(scheduler, JavaProcess::kill);
      case KILL_WORKER -> restart(worker, JavaProcess::kill);
      case KILL_API -> restart(cluster.api, JavaProcess::kill);
      case RESTART_WORKER -> restart(worker, JavaProcess::stop);
      case KILL_POSTGRES -> new Blow("postgres", this::crashPostgres);
      case KILL_BROKER -> new Blow(brokerName, () -> restartBroker(broker, JavaProcess::kill));
      case RESTART_BROKER -> new Blow(brokerName, () -> restartBroker(broker, JavaProcess::stop));
      case FREEZE_SCHEDULER -> freeze(scheduler.name, scheduler.process, hold);
      case FREEZE_WORKER -> freeze(worker.name, worker.process, hold);
      case FREEZE_BROKER -> freeze(brokerName, broker, hold);
      case FREEZE_POSTGRES ->
          new Blow("postgres", () -> cluster.freeze(cluster.postgres().processes(), hold));
      case CUT_SCHEDULER_POSTGRES -> impair(scheduler, scheduler.toPostgres, Link.State.CUT, hold);
      case STALL_SCHEDULER_POSTGRES ->
          impair(scheduler, scheduler.toPostgres, Link.State.STALLED, hold);
      case CUT_SCHEDULER_KAFKA -> impair(scheduler, scheduler.toKafka, Link.State.CUT, hold);
      case STALL_SCHEDULER_KAFKA -> impair(scheduler, scheduler.toKafka, Link.State.STALLED, hold);
      case CUT_WORKER_KAFKA -> impair(worker, worker.toKafka, Link.State.CUT, hold);
      case STALL_WORKER_KAFKA -> impair(worker, worker.toKafka, Link.State.STALLED, hold);
      case DELETE_OUTCOME_TOPIC -> new Blow("topics", () -> delete(Cluster.TOPICS.outcomes()));
      case DELETE_TIER_TOPIC ->
          new Blow("topics", () -> delete(Cluster.TOPICS.tier(Script.PLAIN, Tier.FAST)));
      case ADD_PARTITIONS -> new Blow("topics", this::addPartitions);
    };
  }

  private <T> T pick(List<T> candidates) {
    return candidates.get(random.nextInt(candidates.size()));
  }

  private static Blow restart(Service service, Consumer<JavaProcess> end) {
    return new Blow(
        service.name,
        () -> {
          if (!service.process.isAlive()) {
            throw new IllegalStateException(service.name + " has died by itself");
          }
          end.accept(service.process);
          service.process.start().awaitOutput("Started ");
        });
  }

  private static void restartBroker(JavaProcess broker, Consumer<JavaProcess> end) {
    end.accept(broker);
    broker.start().awaitOutput(EmbeddedKafka.READY);
  }

  private void crashPostgres() {
    cluster.killPostgres();
    cluster.startPostgres();
  }

  private Blow freeze(String name, JavaProcess victim, Duration hold) {
    return new Blow(name, () -> cluster.freeze(List.of(victim.process().toHandle()), hold));
  }

  private static Blow impair(Service service, Link link, Link.State state, Duration hold) {
    return new Blow(
        service.name,
        () -> {
          link.set(state);
          Waits.forDuration(hold);
          link.set(Link.State.OPEN);
        });
  }

  private void delete(String topic) {
    Uuid id = describe(topic).topicId();
    // By id, because a request that is repeated must not hit the topic's successor.
    insist(
        () -> admin.deleteTopics(TopicCollection.ofTopicIds(List.of(id))).all(),
        UnknownTopicIdException.class);
  }

  private void addPartitions() {
    for (String topic :
        List.of(
            Cluster.TOPICS.jobs(),
            Cluster.TOPICS.outcomes(),
            Cluster.TOPICS.tier(Script.PLAIN, Tier.FAST),
            Cluster.TOPICS.tier(Script.ORDERED, Tier.FAST))) {
      var more = Map.of(topic, NewPartitions.increaseTo(describe(topic).partitions().size() + 1));
      insist(() -> admin.createPartitions(more).all(), InvalidPartitionsException.class);
    }
  }

  /** Waits for the topic, which an earlier fault may have deleted. */
  TopicDescription describe(String topic) {
    var found = new AtomicReference<TopicDescription>();
    insist(
        () ->
            admin
                .describeTopics(List.of(topic))
                .allTopicNames()
                .thenApply(all -> found.getAndSet(all.get(topic))),
        Void.class);
    return requireNonNull(found.get());
  }

  /** Repeats a call until it works, or fails in the way that says it has worked before. */
  private static void insist(Supplier<KafkaFuture<?>> call, Class<?> doneBefore) {
    Waits.until(
        "Kafka to carry out a change of topics",
        () ->
            Rest.answers(
                call.get()
                    .toCompletionStage()
                    .handle((result, error) ->
                        error == null
                            || Failure.causes(error).stream().anyMatch(doneBefore::isInstance))
                    .toCompletableFuture()
                    .join()));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    admin.close(Duration.ZERO);
  }
}
