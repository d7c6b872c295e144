package dev.reprise.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.Shape;
import dev.reprise.bench.engine.Values;
import dev.reprise.embedded.Waits;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.internal.http.HttpHandler;
import dev.reprise.worker.internal.http.HttpSettings;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import io.micrometer.observation.ObservationRegistry;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.ContentType;
import tools.jackson.databind.json.JsonMapper;

/** What the HTTP handler adds to its client, and what the rest of the service adds to that. */
final class Http implements Workload {
  private static final String HANDLER = "reprise-handler";
  private static final String SERVICE = "reprise-service";
  private static final String BARE = "httpclient";
  private static final Headline SPEED = Headline.highest("requests/s");
  private static final int REQUESTS = 30_000;

  /** As many as a worker's default concurrency. */
  private static final int IN_FLIGHT = 100;

  /** Starts a request, and calls back once it has been answered with success. */
  private interface Sender {
    void send(byte[] value, Runnable succeeded);
  }

  @Override
  public Plan plan() {
    return new Plan(
        "http",
        "256-byte POSTs to a server in the same JVM: the handler alone, whole jobs, the bare client",
        List.of(HANDLER, SERVICE, BARE),
        SPEED,
        2,
        3);
  }

  @Override
  public Contender open(String contender, Setup setup) throws Exception {
    var server = new CountingServer();
    Consumer<List<byte[]>> round =
        switch (contender) {
          case SERVICE -> asJobs(setup, server);
          case HANDLER -> inFlight(throughHandler(server.url()));
          default -> inFlight(bare(server.url()));
        };
    int count = setup.scaled(REQUESTS);
    return warmUp -> {
      int before = server.requests();
      List<byte[]> values = Values.range(before, count, Values.USUAL_SIZE);
      long start = System.nanoTime();
      round.accept(values);
      double seconds = (System.nanoTime() - start) / 1e9;
      if (server.requests() - before != count) {
        throw new IllegalStateException(server.requests() - before + " requests, not " + count);
      }
      return Figures.of(SPEED.label(), count / seconds);
    };
  }

  /** From the first submit until the last outcome is committed in Postgres. */
  private static Consumer<List<byte[]>> asJobs(Setup setup, CountingServer server) {
    Shape shape =
        Shape.of(1, Duration.ZERO)
            .withProperty("reprise.worker.handlers.default.http.url", server.url());
    Engine engine = Engine.start(SERVICE, setup, shape, Handler.instant(value -> {}));
    return values -> {
      int all = server.requests() + values.size();
      engine.submit(values);
      Waits.until("every request", () -> server.requests() >= all);
      engine.awaitRecorded();
    };
  }

  private static Consumer<List<byte[]>> inFlight(Sender sender) {
    var room = new Semaphore(IN_FLIGHT);
    return values -> {
      for (byte[] value : values) {
        acquire(room, 1);
        sender.send(value, room::release);
      }
      acquire(room, IN_FLIGHT);
      room.release(IN_FLIGHT);
    };
  }

  private static void acquire(Semaphore room, int requests) {
    try {
      if (!room.tryAcquire(requests, 1, TimeUnit.MINUTES)) {
        throw new IllegalStateException("Requests failed, or were not answered");
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Called as a worker calls it. */
  private static Sender throughHandler(String url) {
    var route =
        new Route.Single(new HttpHandler(new HttpSettings(url, "POST", Map.of(), List.of(), null)));
    var invoker = new Invoker(JsonMapper.shared(), ObservationRegistry.NOOP);
    return (value, succeeded) -> {
      String id = Values.idOf(Values.jobOf(value));
      var payload = new Payload(id.getBytes(UTF_8), value, List.of());
      var job =
          new Dispatch(
              id, "default", id, "default", 1, 1, 0, 60_000, null, null, false, payload, null);
      Consumer<List<Result>> check =
          results -> {
            if (results.getFirst().failure() == null) {
              succeeded.run();
            }
          };
      invoker.prepare(route, List.of(new Attempt(job)), check).run();
    };
  }

  private static Sender bare(String url) {
    var client = HttpHandler.startClient();
    URI uri = URI.create(url);
    return (value, succeeded) -> {
      var request =
          SimpleRequestBuilder.post(uri)
              .setBody(value, ContentType.APPLICATION_OCTET_STREAM)
              .build();
      var _ =
          client.execute(
              request,
              new FutureCallback<>() {
                @Override
                public void completed(SimpleHttpResponse response) {
                  if (response.getCode() == 200) {
                    succeeded.run();
                  }
                }

                @Override
                public void failed(Exception error) {}

                @Override
                public void cancelled() {}
              });
    };
  }
}
