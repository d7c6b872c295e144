package dev.reprise.bench.workload;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.WarmUp;
import dev.reprise.bench.Workload;
import dev.reprise.bench.engine.Engine;
import dev.reprise.bench.engine.Handler;
import dev.reprise.bench.engine.Shape;
import dev.reprise.bench.engine.SourceTopics;
import dev.reprise.bench.engine.Values;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A consumer catches up on a topic, and a few of its records fail: retries as most meet them. */
final class Mixed implements Workload {
  private static final Headline RATE = Headline.highest("records/s");
  private static final int RECORDS = 1_000_000;
  private static final int FAILS_ONE_IN = 20;
  private static final Shape SHAPE =
      Shape.of(Shape.Arrival.CONSUMED, StormRounds.SHAPE.attempts(), StormRounds.SHAPE.backoff());

  @Override
  public Plan plan() {
    return new Plan(
        "mixed",
        "a consumer reads 1,000,000 records of 256 bytes, of which 5% fail twice, 100 ms apart",
        Engine.WITH_BASELINE,
        RATE,
        new WarmUp(3, 10));
  }

  @Override
  public Contender open(String contender, Setup setup) {
    return new Rounds(contender, setup);
  }

  /** Records are dealt to the partitions in turn, so this gives each partition the same share. */
  private static boolean fails(int record) {
    return record / SourceTopics.CONSUMERS % FAILS_ONE_IN == 0;
  }

  private static final class Rounds implements Contender {
    private final Setup setup;
    private final Engine engine;
    private final int records;
    private volatile RunCounter tally = RunCounter.NONE;

    /** Holds each consumer at its first record while the topic fills. */
    private volatile CompletableFuture<Boolean> started = new CompletableFuture<>();

    Rounds(String contender, Setup setup) {
      this.setup = setup;
      records = setup.scaled(RECORDS);
      engine = Engine.start(contender, setup, SHAPE, Handler.instant(this::run));
    }

    private void run(byte[] value) {
      started.join();
      if (!tally.count(value)) {
        throw Refusal.withoutTrace(Values.jobOf(value));
      }
    }

    @Override
    public void prepare(boolean warmUp) {
      started = new CompletableFuture<>();
      RunCounter round = tally.next(records, record -> fails(record) ? SHAPE.attempts() : 1);
      tally = round;
      SourceTopics source = SourceTopics.of(setup, SHAPE);
      var bytes = new ByteArraySerializer();
      try (var producer = new KafkaProducer<>(SourceTopics.producerSettings(setup), bytes, bytes)) {
        for (int record = round.first(); record < round.first() + records; record++) {
          var _ = producer.send(source.record(Values.of(record, Values.USUAL_SIZE)));
        }
      }
    }

    @Override
    public Figures round(boolean warmUp) throws InterruptedException {
      RunCounter round = tally;
      engine.setResting(false);
      long start = System.nanoTime();
      started.complete(true);
      round.await();
      engine.awaitRecorded();
      double seconds = (System.nanoTime() - start) / 1e9;
      engine.setResting(true);
      round.check();
      int failed =
          (int)
              IntStream.range(round.first(), round.first() + records).filter(Mixed::fails).count();
      engine.checkHistory(failed, (long) failed * SHAPE.attempts());
      return Figures.of(RATE.label(), records / seconds);
    }
  }
}
