package dev.reprise.worker;

import dev.reprise.wire.internal.Names;
import dev.reprise.worker.internal.invoke.Route;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which handler runs each type of job. Inject this bean to register handlers from code, at any time
 * before the application context has started. Where a queue is null, the handler serves each of the
 * worker's configured queues.
 */
public final class Handlers {
  private final Set<String> configured = new TreeSet<>();
  private final Map<String, Map<String, Route>> queues = new TreeMap<>();
  private boolean sealed;

  /** With no queues given, handlers that name none serve the default queue. */
  public Handlers(Collection<String> queues) {
    queues.forEach(queue -> configured.add(Names.queue(queue)));
    configured.forEach(queue -> this.queues.put(queue, new HashMap<>()));
    if (configured.isEmpty()) {
      configured.add(Names.DEFAULT);
    }
  }

  public void register(@Nullable String queue, String type, Handler handler) {
    add(queue, type, new Route.Single(handler));
  }

  /** Calls the handler once {@code size} jobs are due, or the first has waited for {@code wait}. */
  public void registerBatch(
      @Nullable String queue, String type, int size, Duration wait, BatchHandler handler) {
    add(queue, type, new Route.Batched(handler, size, wait));
  }

  public synchronized Optional<Route> find(String queue, String type) {
    return Optional.ofNullable(queues.getOrDefault(Names.queue(queue), Map.of()).get(type));
  }

  /** The routes by queue and type. From now on, no more can be registered. */
  public synchronized Map<String, Map<String, Route>> seal() {
    sealed = true;
    return Collections.unmodifiableMap(queues);
  }

  private synchronized void add(@Nullable String queue, String type, Route route) {
    String name = Names.type(type);
    if (sealed) {
      throw new IllegalStateException(
          "The worker has started; register the handler of type " + name + " before that");
    }
    for (String served : queue == null ? configured : Set.of(Names.queue(queue))) {
      if (queues.computeIfAbsent(served, q -> new HashMap<>()).putIfAbsent(name, route) != null) {
        throw new IllegalStateException(
            "Type " + name + " has two handlers in queue " + served + "; keep one");
      }
    }
  }
}
