package dev.reprise.worker.internal.consume;

import dev.reprise.embedded.TestServers;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.Direct;
import dev.reprise.worker.Handler;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.StandIn;
import dev.reprise.worker.internal.link.Clients;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A worker without Spring, whose main handler runs the type {@code job} of the queue {@code q}. */
final class TestWorker implements AutoCloseable {
  final MeterRegistry meters = new SimpleMeterRegistry();
  final Map<String, String> consumer = new HashMap<>();
  final Handlers handlers = new Handlers(List.of("q"));
  boolean virtualThreads = true;
  int concurrency = 20;
  long maxBuffered = 64 << 20;
  Duration drainTimeout = Duration.ofSeconds(60);

  private final String name;
  private final Topics topics;
  private final String kafka;
  private Worker worker;

  TestWorker(String name, StandIn scheduler) {
    this(name, scheduler.topics, TestServers.kafka());
  }

  TestWorker(String name, Topics topics, String kafka) {
    this.name = name;
    this.topics = topics;
    this.kafka = kafka;
    consumer.put("metadata.max.age.ms", "500");
    // A request for offsets waits behind a fetch, and a classic rebalance for a heartbeat.
    consumer.put("fetch.max.wait.ms", "100");
    consumer.put("heartbeat.interval.ms", "300");
  }

  TestWorker with(String property, String value) {
    consumer.put(property, value);
    return this;
  }

  TestWorker start(Handler handler) {

    handlers.register(null, "job", handler);
    Map<String, Object> connection = Map.of("bootstrap.servers", kafka);
    var clients = new Clients(connection, consumer, connection, Map.of());
    var settings =
        new WorkerSettings(
            name, topics, queue -> concurrency, maxBuffered, drainTimeout, virtualThreads);
    worker = new Worker(settings, handlers, clients, Direct.INVOKER, meters);
    worker.start();
    return this;
  }

  Optional<String> problem() {
    return worker.problem();
  }

  double running() {
    return meters.get("reprise.worker.running").gauge().value();
  }

  double waiting() {
    return meters.get("reprise.worker.waiting").gauge().value();
  }

  @Override
  public void close() {
    worker.stop();
  }
}
