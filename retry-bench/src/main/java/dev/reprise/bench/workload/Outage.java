package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.RepriseEngine;
import dev.reprise.bench.engine.Shape;
import dev.reprise.bench.engine.Values;
import dev.reprise.embedded.Waits;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A dependency is down for longer than a job's attempts last. What becomes of it, and of them? */
final class Outage implements Workload {
  private static final Headline CALLS = Headline.lowest("calls while down");
  private static final Shape SHAPE = Shape.of(5, Duration.ofSeconds(1));
  private static final int CAPACITY = 1000;

  @Override
  public Plan plan() {
    return new Plan(
        "outage",
        "20,000 jobs with 5 attempts 1 s apart; their dependency is down for 60 s, then takes 1,000 calls/s",
        Engine.ALL,
        CALLS,
        0,
        1);
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(contender, setup);
  }

  private static final class Rounds implements Contender {
    private final Setup setup;
    private final Engine engine;
    private volatile Dependency dependency = new Dependency(0, 0, Duration.ZERO);

    Rounds(String contender, Setup setup) {
      this.setup = setup;
      engine =
          Engine.start(
              contender,
              setup,
              SHAPE,
              Handler.instant(value -> dependency.call(Values.jobOf(value))));
      if (engine instanceof RepriseEngine ours) {
        // A little under the capacity, as an operator would set it. The peers have neither control.
        ours.rest()
            .patch()
            .uri("/v1/queues/default")
            .body(Map.of("ratePerSecond", CAPACITY * 0.9, "breaker", Map.of("enabled", true)))
            .retrieve()
            .toBodilessEntity();
      }
    }

    @Override
    public Figures round(boolean warmUp) {
      int jobs = setup.scaled(20_000);
      int first = dependency.first + dependency.calls.length;
      List<byte[]> values = Values.range(first, jobs, Values.USUAL_SIZE);
      Dependency round = new Dependency(first, jobs, setup.scaled(Duration.ofSeconds(60)));
      dependency = round;
      engine.setResting(false);
      engine.submit(values);
      if (engine instanceof RepriseEngine ours) {
        // A breaker's probes spend no attempts, so calls do not tell when a job has ended.
        Waits.untilNanoTime(round.upAt);
        Waits.until(
            "every job to end",
            () -> {
              var counts = ours.tables().counts();
              return counts.succeeded() + counts.dead() == first + jobs;
            });
      } else {
        Waits.until("every job to end", round::hasSeenEveryLastAttempt);
      }
      engine.awaitRecorded();
      engine.setResting(true);
      return round.figures();
    }
  }

  /** Refuses every call while it is down, and after that those beyond its capacity in a second. */
  private static final class Dependency {
    private final int first;
    private final int[] calls;
    private final long upAt;
    private final BitSet served = new BitSet();
    private int ended;
    private int whileDown;
    private int overCapacity;
    private long second;
    private int inThatSecond;

    Dependency(int first, int jobs, Duration down) {
      this.first = first;
      this.calls = new int[jobs];
      this.upAt = System.nanoTime() + down.toNanos();
    }

    synchronized void call(int job) {
      int index = job - first;
      boolean accepted = accepts(System.nanoTime() - upAt);
      served.set(index, accepted || served.get(index));
      if (++calls[index] == SHAPE.attempts() || accepted) {
        ended++;
      }
      if (!accepted) {
        throw Refusal.withoutTrace(job);
      }
    }

    private boolean accepts(long nanosUp) {
      if (nanosUp < 0) {
        whileDown++;
        return false;
      }
      long now = TimeUnit.NANOSECONDS.toSeconds(nanosUp);
      inThatSecond = now == second ? inThatSecond + 1 : 1;
      second = now;
      overCapacity += inThatSecond > CAPACITY ? 1 : 0;
      return inThatSecond <= CAPACITY;
    }

    synchronized boolean hasSeenEveryLastAttempt() {
      return ended == calls.length;
    }

    synchronized Figures figures() {
      Figures figures =
          Figures.of(CALLS.label(), whileDown)
              .and("calls over capacity", overCapacity)
              .and("jobs dead", calls.length - served.cardinality());
      return served.isEmpty()
          ? figures
          : figures.and("s to clear, once up", (System.nanoTime() - upAt) / 1e9);
    }
  }
}
