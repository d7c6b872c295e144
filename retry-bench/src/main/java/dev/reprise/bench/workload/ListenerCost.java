package dev.reprise.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.bench.Contender;
import dev.reprise.bench.Figures;
import dev.reprise.bench.Headline;
import dev.reprise.bench.Plan;
import dev.reprise.bench.Setup;
import dev.reprise.bench.Workload;
import dev.reprise.embedded.Waits;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.internal.config.WorkerAutoConfiguration;
import dev.reprise.worker.internal.listener.ListenerAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.listener.AbstractConsumerSeekAware;

/**
 * What durable retries cost a listener that never fails. The listener only counts, so this is the
 * largest share that they can take.
 */
final class ListenerCost implements Workload {
  private static final Headline RATE = Headline.highest("records/s");
  private static final int VALUE_BYTES = 200;

  @Override
  public Plan plan() {
    return new Plan(
        "listener",
        "a @KafkaListener that never fails reads 400,000 records, with and without durable retries",
        List.of("reprise", "spring"),
        RATE,
        3,
        11,
        "1g");
  }

  @Override
  public Contender open(String contender, Setup setup) {
    int count = setup.scaled(400_000);
    fill(setup, count);
    Counting listener = new Counting(count);
    var application =
        new SpringApplicationBuilder(KafkaAutoConfiguration.class)
            .web(WebApplicationType.NONE)
            .properties(setup.springProperties())
            .properties(
                "logging.level.root=warn",
                "reprise.listener.all=true",
                "spring.kafka.listener.poll-timeout=50ms",
                "spring.kafka.consumer.fetch-max-wait=50ms",
                "spring.kafka.consumer.auto-offset-reset=earliest")
            .initializers((GenericApplicationContext context) ->
                context.registerBean(Counting.class, () -> listener));
    if (contender.equals("reprise")) {
      application.sources(WorkerAutoConfiguration.class, ListenerAutoConfiguration.class);
    }
    application.run();
    listener.awaitPass();
    return warmUp -> {
      listener.seekToBeginning();
      return Figures.of(RATE.label(), count / listener.awaitPass());
    };
  }

  /** Also makes the topics of an idle worker, as a scheduler would. */
  private static void fill(Setup setup, int count) {
    String source = setup.topicPrefix() + "-source";
    var own = new Topics(setup.topicPrefix());
    List<String> topics = new ArrayList<>(own.tiers(source));
    topics.addAll(List.of(source, own.control(), own.outcomes(), own.jobs()));
    Map<String, Object> kafka = Map.of("bootstrap.servers", setup.kafka(), "batch.size", 1 << 17);
    setup.createTopics(topics, 1);
    try (var producer =
        new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer())) {
      String value = "x".repeat(VALUE_BYTES);
      for (int i = 0; i < count; i++) {
        var record = new ProducerRecord<>(source, "key-" + i, value);
        record.headers().add("source", "bench".getBytes(UTF_8));
        var _ = producer.send(record);
      }
    }
  }

  /** Times each pass over the topic, from its first record to its last. */
  static final class Counting extends AbstractConsumerSeekAware {
    private static final String SOURCE = "${reprise.topic-prefix}-source";

    private final int count;
    private final Queue<Long> passes = new ConcurrentLinkedQueue<>();
    private int seen;
    private long start;

    Counting(int count) {
      this.count = count;
    }

    @KafkaListener(topics = SOURCE, groupId = SOURCE)
    void listen(String value) {
      if (seen == 0) {
        start = System.nanoTime();
      }
      if (value.length() == VALUE_BYTES && ++seen == count) {
        passes.add(System.nanoTime() - start);
        seen = 0;
      }
    }

    /** In seconds. */
    double awaitPass() {
      Waits.until("every record", () -> !passes.isEmpty());
      return passes.remove() / 1e9;
    }
  }
}
