package dev.reprise.worker.internal.invoke;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.wire.Origin;
import dev.reprise.worker.Attempt;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Calls handlers just as a worker does, with their log context and observation. */
public final class Invoker {
  private final JsonMapper json;
  private final ObservationRegistry observations;

  /** Results that are neither bytes nor text are written with {@code json}. */
  public Invoker(JsonMapper json, ObservationRegistry observations) {
    this.json = json;
    this.observations = observations;
  }

  /**
   * Calls the handler on this thread, with no timeout.
   *
   * @param attempts exactly one, unless the route is batched
   * @return a result for each attempt, in order
   */
  public CompletableFuture<List<Result>> invoke(Route route, List<Attempt> attempts) {
    var results = new CompletableFuture<List<Result>>();
    prepare(route, attempts, results::complete).run();
    return results;
  }

  /**
   * A call that has not started. Its listener is told exactly once, on whichever thread ends it.
   */
  public Invocation prepare(Route route, List<Attempt> attempts, Consumer<List<Result>> listener) {
    return new Invocation(this, route, attempts, listener);
  }

  byte @Nullable [] bytesOf(@Nullable Object result) {
    if (result == null || result instanceof byte[]) {
      return (byte[]) result;
    }
    return result instanceof CharSequence text
        ? text.toString().getBytes(UTF_8)
        : json.writeValueAsBytes(result);
  }

  /** Null where nothing observes. A call for one job continues the trace in that job's headers. */
  @Nullable Observation observe(List<Attempt> attempts) {
    if (observations.isNoop()) {
      return null;
    }
    Attempt first = attempts.getFirst();
    boolean single = attempts.size() == 1;
    var context =
        new ReceiverContext<Attempt>(
            (attempt, name) -> single ? traceHeader(attempt, name) : null, Kind.CONSUMER);
    context.setCarrier(first);
    Observation observation =
        Observation.createNotStarted("reprise.attempt", () -> context, observations)
            .contextualName("retry " + first.type())
            .lowCardinalityKeyValue("queue", first.queue())
            .lowCardinalityKeyValue("type", first.type());
    if (single) {
      observation
          .highCardinalityKeyValue(Invocation.ID, first.id())
          .highCardinalityKeyValue(Invocation.ATTEMPT, Integer.toString(first.number()));
    }
    return observation.start();
  }

  /** The span that first failed is a closer parent than the one that wrote the record. */
  private static @Nullable String traceHeader(Attempt attempt, String name) {
    Map<String, String> failed = attempt.origin().map(Origin::trace).orElse(Map.of());
    return failed.isEmpty() ? attempt.header(name).orElse(null) : failed.get(name);
  }
}
