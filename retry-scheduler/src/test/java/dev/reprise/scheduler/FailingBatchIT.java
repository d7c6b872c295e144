package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.embedded.TestServers;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Schema;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

/** Single records cannot be stored, or Postgres refuses all, or a consumer fails. */
@Execution(ExecutionMode.CONCURRENT)
class FailingBatchIT {
  private static final String ADOPTED = TestServers.uniqueName();
  private static final String UNREADABLE = TestServers.uniqueName();
  private static final Payload REFUSED = new Payload(null, "refused".getBytes(UTF_8), List.of());
  private static final AtomicInteger FAILED_POLLS = new AtomicInteger();
  private static volatile boolean codecMissing = true;
  private static Rig rig;

  private final TestQueue queue = rig.queue();

  /** Fails every poll that holds a record of one topic, as a codec that cannot be loaded does. */
  public static final class MissingCodec implements ConsumerInterceptor<byte[], byte[]> {
    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
      if (codecMissing && polled.records(UNREADABLE).iterator().hasNext()) {
        FAILED_POLLS.incrementAndGet();
        throw new UnsatisfiedLinkError("no zstd here");
      }
      return polled;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void start() {
    Rig.createTopics(ADOPTED, UNREADABLE);
    rig =
        new Rig(
            Map.of(
                "reprise.adopt[0].pattern",
                ADOPTED + "|" + UNREADABLE,
                "reprise.adopt[0].queue",
                "adopted",
                "spring.kafka.consumer.properties.interceptor.classes",
                MissingCodec.class.getName()));
    eventually().until(() -> rig.bean(Schema.class).problem().isEmpty());
    rig.sql(
            """
            alter table job add check (value <> 'refused');
            alter table attempt add check (error_name <> 'refused' and worker <> 'refused');
            create table outage (queue text, code text);
            create sequence refusals;
            create function refuse() returns trigger language plpgsql as $$
            declare code text := (select code from outage where queue = new.queue);
            begin
              if code is not null and new.policy is not null then
                perform nextval('refusals');
                raise 'the disk is full' using errcode = code;
              end if;
              return new;
            end $$;
            create trigger refuse before insert on job for each row execute function refuse();
            """)
        .update();
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void onlyTheRecordsThatPostgresRefusesAreKeptDead() {
    queue.submitMany(100, "backoff=1h");
    queue.submit("bad-error", "error=refused");
    queue.submit("bad-value", REFUSED);
    queue.submit("last", "backoff=1h");

    queue.awaitCount("waiting", 101);

    assertThat(queue.deaths()).containsExactly("invalid", "invalid");
    assertThat(queue.deathMessage("bad-error")).contains("violates check constraint");
    assertThat(queue.deadValues()).containsExactly("bad-error", null);
  }

  @Test
  void anOutcomeThatPostgresRefusesEndsOnlyItsOwnJob() throws Exception {
    try (var worker =
        queue.worker(job -> {
          String name = job.id().equals("job-7") ? "refused" : "fake";
          return new Outcome(job.ticket(), Outcome.Kind.SUCCEEDED, name, 1L, 2L, null, null);
        })) {
      queue.submitMany(20, "attempts-made=0");

      queue.awaitCount("succeeded", 19);
      queue.awaitState("job-7", "dead invalid");
      assertThat(queue.deathMessage("job-7")).contains("reported 'succeeded'");
      assertThat(worker.runs).hasSize(20);
    }
  }

  /** Postgres would take these records dead, so only the kind of its error spares them. */
  @Test
  void anOutageKillsNoRecordAndShowsInHealth() {
    rig.sql("insert into outage values (?, '53100')", queue.name()).update();
    queue.submit("a", "backoff=1h");

    eventually()
        .until(() -> rig.sql("select last_value from refusals").query(Long.class).single() > 6);
    eventually().until(() -> String.valueOf(health().getDetails().get("jobs")).contains("disk"));
    assertThat(queue.state("a")).isEqualTo("absent");

    rig.sql("delete from outage").update();
    queue.awaitState("a", "waiting");
    eventually().until(() -> !health().getDetails().containsKey("jobs"));
  }

  @Test
  void aConsumerThatKeepsFailingIsDownThroughoutAndThenTakesInAll() {
    var adopted = new TestQueue(rig, "adopted");
    rig.send(new ProducerRecord<>(UNREADABLE, "late".getBytes(UTF_8)));
    eventually().until(() -> health().getDetails().containsKey("adopt"));

    eventually()
        .pollInterval(Duration.ofMillis(10))
        .failFast(() -> assertThat(health().getDetails().get("adopt")).asString().contains("zstd"))
        .until(() -> FAILED_POLLS.get() > 1);
    assertThat(health().getStatus()).isEqualTo(Status.DOWN);

    codecMissing = false;
    rig.send(REFUSED.toRecord(ADOPTED, 0));
    rig.send(new ProducerRecord<>(ADOPTED, "next".getBytes(UTF_8)));
    adopted.awaitCount("dead", 3);
    assertThat(adopted.deaths()).containsExactlyInAnyOrder("adopted", "invalid", "adopted");
    eventually().until(() -> health().getStatus().equals(Status.UP));
  }

  @Test
  void aRecordThatUnpacksToTooMuchIsKeptAsItsPlaceAndASmallerOneTakesItsId() {
    var record = queue.record("a", new Payload(null, new byte[21 << 20], List.of()));
    long offset = resultOf(rig.producer.send(record)).offset();
    queue.awaitState("a", "dead too-large");

    assertThat(queue.deathMessage("a"))
        .contains("offset " + offset + " of " + rig.topics.jobs() + "-0");
    assertThatThrownBy(() -> rig.replay(queue.serial("a")))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining("reprise-value-missing");

    queue.submit("a", "backoff=1h");
    queue.awaitState("a", "waiting");
    assertThat(queue.deaths()).containsExactly("too-large");
  }

  @Test
  void anOutcomeThatUnpacksToTooMuchFailsItsAttempt() throws Exception {
    try (var worker = queue.worker(_ -> null)) {
      worker.commits = false;
      queue.submit("a", "attempts-made=0", "max-attempts=1");
      eventually().until(() -> !worker.runs.isEmpty());
      Dispatch job = worker.jobs().getFirst();
      byte[] spaces = new byte[21 << 20];
      Arrays.fill(spaces, (byte) ' ');

      rig.send(new ProducerRecord<>(rig.topics.outcomes(), job.ticket().getBytes(UTF_8), spaces));

      queue.awaitState("a", "dead exhausted");
      assertThat(queue.deathMessage("a")).contains("too large");
    }
  }

  private static Health health() {
    return rig.health("consumers");
  }
}
