package dev.reprise.chaos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.EmbeddedKafka;
import dev.reprise.embedded.EmbeddedPostgres;
import dev.reprise.embedded.Folders;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.KafkaNode;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.Secrets;
import dev.reprise.embedded.Waits;
import dev.reprise.wire.internal.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Every process of a run. Services reach the servers through links; the run itself does not. */
final class Cluster implements AutoCloseable {
  static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);
  static final int PARTITIONS = 3;

  final List<Service> services = new ArrayList<>();
  final List<JavaProcess> brokers = new ArrayList<>();
  final List<Freeze> freezes = new CopyOnWriteArrayList<>();
  final Service api;
  final String bootstrapServers;

  private final Path data;
  private final int postgresPort = Ports.free();
  private final Thread hook = new Thread(this::stopAll);
  private final Set<ProcessHandle> frozen = ConcurrentHashMap.newKeySet();
  private @Nullable EmbeddedPostgres postgres;
  private boolean closed;

  /** Starts nothing yet. Each worker makes a bean of the class of handlers. */
  Cluster(Plan plan, Class<?> handlers) throws IOException {
    data = plan.folder().resolve("servers");
    for (int i = 1; i <= 2; i++) {
      add(
          Service.Kind.SCHEDULER,
          "scheduler-" + i,
          plan,
          Map.of("reprise.scheduler.partitions", PARTITIONS));
    }
    for (int i = 1; i <= plan.workers(); i++) {
      add(
          Service.Kind.WORKER,
          "worker-" + i,
          plan,
          Map.of(
              "spring.main.sources",
              handlers.getName(),
              "chaos.seed",
              plan.seed(),
              "chaos.folder",
              plan.folder()));
    }
    List<KafkaNode> nodes = KafkaNode.cluster(data, plan.brokers());
    bootstrapServers = nodes.stream().map(KafkaNode::bootstrapServers).collect(joining(","));
    Map<Service, StringJoiner> routes = new HashMap<>();
    nodes.forEach(node -> brokers.add(behindLinks(node, routes).process().flags(Service.FLAGS)));
    routes.forEach((service, ports) ->
        service.process.properties(Map.of("spring.kafka.bootstrap-servers", ports)));
    api = add(Service.Kind.API, "api", plan, Map.of());

    String password =
        Secrets.keptIn(Files.createDirectories(data.resolve("postgres")).resolve("password"));
    for (Service service : services) {
      if (service.kind != Service.Kind.WORKER) {
        String url =
            "jdbc:postgresql://127.0.0.1:" + service.toPostgres.route(postgresPort) + "/postgres";
        service.process.properties(new Database(url, "reprise", password).springProperties());
      }
    }
    Runtime.getRuntime().addShutdownHook(hook);
  }

  private Service add(Service.Kind kind, String name, Plan plan, Map<String, ?> properties) {
    var service = new Service(kind, name, plan.folder());
    service.process.properties(properties);
    services.add(service);
    return service;
  }

  /** A client goes where the broker tells it to, so each service needs a listener of its own. */
  private KafkaNode behindLinks(KafkaNode node, Map<Service, StringJoiner> routes) {
    var advertised = new StringJoiner(",").add("CLIENT://" + node.bootstrapServers());
    for (Service service : services) {
      String listener = service.name.replace("-", "").toUpperCase(Locale.ROOT);
      int port = Ports.free();
      String address = "127.0.0.1:" + service.toKafka.route(port);
      node = node.withListener(listener, "PLAINTEXT", port);
      advertised.add(listener + "://" + address);
      routes.computeIfAbsent(service, s -> new StringJoiner(",")).add(address);
    }
    return node.with(
        Map.of(
            "advertised.listeners", advertised.toString(),
            "num.network.threads", "1",
            "num.io.threads", "2"));
  }

  List<Service> all(Service.Kind kind) {
    return services.stream().filter(service -> service.kind == kind).toList();
  }

  /** A bare quorum first, so that for a while the cluster looks smaller than it is. */
  void startBrokers() {
    int quorum = brokers.size() / 2 + 1;
    for (var group : List.of(brokers.subList(0, quorum), brokers.subList(quorum, brokers.size()))) {
      group.forEach(JavaProcess::start);
      group.forEach(broker -> broker.awaitOutput(EmbeddedKafka.READY));
    }
  }

  synchronized void startPostgres() {
    if (!closed) {
      postgres =
          EmbeddedPostgres.start(
              data.resolve("postgres"), postgresPort, Map.of("shared_buffers", "256MB"));
    }
  }

  synchronized EmbeddedPostgres postgres() {
    return requireNonNull(postgres);
  }

  void killPostgres() {
    List<ProcessHandle> processes = postgres().processes();
    processes.forEach(ProcessHandle::destroyForcibly);
    // One that no parent has reaped yet counts as alive, but has no command.
    Waits.until(
        "Postgres to die", () -> processes.stream().allMatch(p -> p.info().command().isEmpty()));
  }

  /** Sends SIGSTOP, and SIGCONT after the time. */
  void freeze(List<ProcessHandle> processes, Duration time) {
    frozen.addAll(processes);
    long from = System.nanoTime();
    signal("STOP", processes);
    Waits.forDuration(time);
    signal("CONT", processes);
    processes.forEach(frozen::remove);
    long until = System.nanoTime();
    processes.forEach(process -> freezes.add(new Freeze(process.pid(), from, until)));
  }

  private static void signal(String name, Collection<ProcessHandle> processes) {
    String ids =
        processes.stream()
            .filter(ProcessHandle::isAlive)
            .map(p -> " " + p.pid())
            .collect(joining());
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + ids).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void stopAll() {
    closed = true;
    signal("CONT", frozen);
    services.forEach(Service::close);
    brokers.forEach(JavaProcess::close);
    if (postgres != null) {
      postgres.close();
      Folders.delete(data.resolve("postgres").resolve("data"));
    }
    IntStream.range(0, brokers.size())
        .forEach(i -> Folders.delete(data.resolve("kafka-" + i).resolve("data")));
  }

  /** Ends every process and deletes the servers' data. The logs and the journals stay. */
  @Override
  public void close() {
    stopAll();
    Runtime.getRuntime().removeShutdownHook(hook);
  }
}
