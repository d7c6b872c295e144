package dev.reprise.bench.engine;

import static java.util.Objects.requireNonNull;

import dev.reprise.bench.Setup;
import dev.reprise.bench.engine.RepriseTables.History;
import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.Waits;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.standalone.StandaloneApplication;
import dev.reprise.worker.Handlers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.client.RestClient;

/**
 * Reprise through its public API: in one process as {@code ./reprise start} runs it, or as a fleet.
 */
public final class RepriseEngine implements StoringEngine {
  private static final String TYPE = "default";

  private final int queues;
  private final RetryPolicy policy;
  private final Reprise client;
  private final RestClient rest;
  private final RepriseTables tables;
  private final Map<String, Long> schedulers;
  private long checkedAt;
  private long backlog;
  private @Nullable Runnable expiry;
  private long mostKept = Long.MAX_VALUE;

  RepriseEngine(Setup setup, Shape shape, Handler handler) {
    queues = shape.queues();
    policy = RetryPolicy.builder().backoff(shape.backoff()).maxAttempts(shape.attempts()).build();
    int port = Ports.free();
    String token = UUID.randomUUID().toString();
    ApplicationContextInitializer<GenericApplicationContext> handlers =
        context ->
            context.registerBean(
                "benchHandlers",
                SmartInitializingSingleton.class,
                () -> () -> register(context.getBean(Handlers.class), shape, handler));
    schedulers = RepriseFleet.startSchedulers(setup, shape);
    var application =
        schedulers.isEmpty() ? StandaloneApplication.builder() : RepriseFleet.worker();
    boolean listens = shape.arrival() == Shape.Arrival.CONSUMED;
    if (listens) {
      application
          .properties(RepriseListener.prepare(setup, shape))
          .initializers((GenericApplicationContext context) ->
              context.registerBean(RepriseListener.class, handler));
    }
    var started =
        application
            .initializers(handlers)
            .properties(Map.of("server.port", port, "reprise.api.token", token))
            .properties(
                shape.concurrency() == 0
                    ? Map.of()
                    : Map.of("reprise.worker.concurrency", shape.concurrency()))
            .properties(Map.copyOf(shape.properties()))
            .properties(setup.springProperties())
            .run();
    if (listens) {
      Listeners.awaitPartitions(started);
    }
    rest =
        RestClient.builder()
            .baseUrl("http://127.0.0.1:" + port)
            .defaultHeaders(headers -> headers.setBearerAuth(token))
            .build();
    tables = new RepriseTables(setup);
    Waits.until("every queue to have a worker", () -> tables.queuesWithWorkers() >= queues);
    client = Reprise.connect(setup.kafka(), setup.topicPrefix());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The worker awaits a future that it is given.
  private static void register(Handlers handlers, Shape shape, Handler handler) {
    for (int queue = 0; queue < shape.queues(); queue++) {
      // A workload may have configured one.
      if (handlers.find(Shape.queueName(queue), TYPE).isPresent()) {
        continue;
      }
      handlers.register(
          Shape.queueName(queue),
          TYPE,
          attempt -> {
            byte[] value = requireNonNull(attempt.value());
            if (shape.async()) {
              return handler.runWithoutBlocking(value);
            }
            handler.run(value);
            return null;
          });
    }
  }

  public RestClient rest() {
    return rest;
  }

  public RepriseTables tables() {
    return tables;
  }

  @Override
  public void submit(List<byte[]> values) {
    Engine.sendAll(values, value -> client.submit(job(value)));
  }

  @Override
  public void submitFailed(List<byte[]> values, IntFunction<? extends Exception> failure) {
    if (expiry != null) {
      expiry.run();
      expiry = null;
      mostKept = values.size();
    }
    Engine.sendAll(
        values,
        value ->
            client.submit(job(value).attemptsMade(1).cause(failure.apply(Values.jobOf(value)))));
  }

  /** As {@link #submit}, for ordered jobs with one key. */
  public void submitInOrder(List<byte[]> values) {
    Engine.sendAll(values, value -> client.submit(job(value).key("hot").ordered()));
  }

  @Override
  public void schedule(byte[] value, Instant due) {
    var _ = client.submit(job(queues - 1, value).notBefore(due));
  }

  @Override
  public void store(int first, int count, Instant due) {
    tables.store(first, count, policy, due);
    backlog += due.isAfter(Instant.now()) ? count : 0;
  }

  @Override
  public void awaitRecorded() {
    Waits.until("the last outcome to be committed", () -> tables.counts().unfinished() == backlog);
    if (mostKept != Long.MAX_VALUE) {
      Waits.until("old jobs to be deleted", () -> tables.counts().succeeded() <= mostKept);
    }
  }

  @Override
  public void expireHistoryAtNextSubmit() {
    expiry = tables.prepareExpiry();
  }

  @Override
  public Map<String, Long> otherJvms() {
    return schedulers;
  }

  @Override
  public void checkHistory(int succeeded, long attempts) {
    History expected = new History(succeeded, attempts);
    History stored = tables.historySince(checkedAt);
    checkedAt = System.currentTimeMillis();
    if (!stored.equals(expected)) {
      throw new IllegalStateException("Postgres holds " + stored + " instead of " + expected);
    }
  }

  private FailedJob job(byte[] value) {
    return job(Values.jobOf(value) % queues, value);
  }

  private FailedJob job(int queue, byte[] value) {
    return FailedJob.of(Shape.queueName(queue), TYPE, value)
        .id(Values.idOf(Values.jobOf(value)))
        .policy(policy)
        .attemptsMade(0);
  }
}
