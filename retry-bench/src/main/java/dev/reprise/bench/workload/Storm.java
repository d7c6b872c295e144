package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.WarmUp;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Values;
import java.time.Duration;
import java.util.function.IntFunction;

/** Many jobs fail at once, and handlers take no time: the engine's own cost is all there is. */
record Storm(Plan plan, int jobs, int valueSize, int queues, IntFunction<Refusal> refusal)
    implements Workload {

  static final Storm PLAIN =
      new Storm(
          plan("storm", "50,000 jobs of 256 bytes fail twice, then succeed, 100 ms apart"),
          StormRounds.USUAL_JOBS,
          Values.USUAL_SIZE,
          1,
          Refusal::withoutTrace);

  static final Storm TRACES =
      new Storm(
          plan(
              "storm-traces",
              "a storm of 30,000 jobs whose failures have stack traces of over 3 KB"),
          30_000,
          Values.USUAL_SIZE,
          1,
          Refusal::withTrace);

  static final Storm LARGE =
      new Storm(
          plan("storm-large", "a storm of 10,000 jobs of 16 KB"),
          10_000,
          16 * 1024,
          1,
          Refusal::withoutTrace);

  static final Storm QUEUES =
      new Storm(
          plan("storm-queues", "a storm of 30,000 jobs in 50 queues"),
          30_000,
          Values.USUAL_SIZE,
          50,
          Refusal::withoutTrace);

  private static Plan plan(String name, String summary) {
    return new Plan(name, summary, Engine.WITH_BASELINE, StormRounds.SPEED, new WarmUp(5, 15));
  }

  @Override
  public Contender open(String contender, Setup setup) {
    var storm =
        new StormRounds(
            contender, setup, StormRounds.SHAPE.withQueues(queues), Duration.ZERO, refusal);
    return warmUp -> storm.run(StormRounds.size(jobs, contender, warmUp), valueSize);
  }
}
