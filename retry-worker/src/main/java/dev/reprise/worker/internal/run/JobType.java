package dev.reprise.worker.internal.run;

import dev.reprise.wire.internal.Outcome;
import dev.reprise.worker.internal.invoke.Route;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;

/** One job type of a queue: its handler, its share of the slots, and the meters of its calls. */
record JobType(String name, Route route, SlotShare share, Timer successes, Timer failures) {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 5, 25, 100, 250, 1000, 2500, 10_000, 60_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  static JobType of(String queue, String name, Route route, MeterRegistry meters) {
    Function<Outcome.Kind, Timer> timer =
        outcome ->
            Timer.builder("reprise.handler.duration")
                .description("How long attempts take")
                .tags("queue", queue, "type", name, "outcome", outcome.label())
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
    return new JobType(
        name,
        route,
        new SlotShare(),
        timer.apply(Outcome.Kind.SUCCEEDED),
        timer.apply(Outcome.Kind.FAILED));
  }

  void record(boolean succeeded, long nanos) {
    (succeeded ? successes : failures).record(nanos, TimeUnit.NANOSECONDS);
  }
}
