package dev.reprise.worker;

import dev.reprise.worker.internal.invoke.Invocation;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Calls handlers as a worker would, with no broker. */
public final class Direct {
  public static final Invoker INVOKER = new Invoker(JsonMapper.shared(), ObservationRegistry.NOOP);

  private Direct() {}

  public static Result call(Handler handler, TestJob job) {
    return call(new Route.Single(handler), job).get(0);
  }

  public static List<Result> call(Route route, TestJob... jobs) {
    return INVOKER
        .invoke(route, Stream.of(jobs).map(TestJob::attempt).toList())
        .orTimeout(60, TimeUnit.SECONDS)
        .join();
  }

  /** Starts a call on another thread, and gives the means to abort it. */
  public static Invocation start(Route route, Consumer<List<Result>> listener, TestJob... jobs) {
    Invocation call =
        INVOKER.prepare(route, Stream.of(jobs).map(TestJob::attempt).toList(), listener);
    new Thread(call::run).start();
    return call;
  }
}
