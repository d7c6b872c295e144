package dev.reprise.worker.internal.listener;

import static dev.reprise.worker.internal.listener.Shop.MENDED;
import static dev.reprise.worker.internal.listener.Shop.calls;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import brave.Tracing;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import dev.reprise.embedded.TestServers;
import dev.reprise.policy.Failure;
import dev.reprise.policy.Failure.Verdict;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.worker.internal.config.WorkerAutoConfiguration;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.listener.Shop.Order;
import dev.reprise.worker.internal.listener.Shop.Refund;
import dev.reprise.worker.internal.retrying.RetryingAutoConfiguration;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.serializer.JacksonJsonDeserializer;

class DurableRetryIT {
  private static final List<MutableSpan> SPANS = new CopyOnWriteArrayList<>();

  private static Bridge kafka;
  private static ConfigurableApplicationContext application;

  @ImportAutoConfiguration({
    KafkaAutoConfiguration.class,
    WorkerAutoConfiguration.class,
    RetryingAutoConfiguration.class,
    ListenerAutoConfiguration.class
  })
  @Import({Shop.class, Shop.Typed.class})
  static class Application {
    @Bean
    ObservationRegistry observations() {
      var collector =
          new SpanHandler() {
            @Override
            public boolean end(TraceContext context, MutableSpan span, Cause cause) {
              return SPANS.add(span);
            }
          };
      Tracing brave = Tracing.newBuilder().supportsJoin(false).addSpanHandler(collector).build();
      var tracer =
          new BraveTracer(
              brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()));
      var propagator = new BravePropagator(brave);
      ObservationRegistry registry = ObservationRegistry.create();
      registry
          .observationConfig()
          .observationHandler(
              new FirstMatchingCompositeObservationHandler(
                  new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                  new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                  new DefaultTracingObservationHandler(tracer)));
      return registry;
    }
  }

  @BeforeAll
  static void start() throws Exception {
    kafka =
        new Bridge(
            "plain",
            "large",
            "throttled",
            "traced",
            "unreadable",
            "guarded",
            "batch",
            "manual",
            "typed");
    kafka.create(kafka.topics.jobs());
    kafka.create(kafka.topics.control());
    // Written first, so that each of these is one batch.
    kafka.publish("batch", order("good"), order("bad-batch"));
    kafka.publish("guarded", order("a"), garbage(), order("bad-index"), order("b"));
    application =
        new SpringApplicationBuilder(Application.class)
            .web(WebApplicationType.NONE)
            .properties(
                "wait=90s",
                "reprise.topic-prefix=" + kafka.prefix,
                "reprise.worker.enabled=false",
                "reprise.listener.jitter=10%",
                "spring.kafka.bootstrap-servers=" + TestServers.kafka(),
                "spring.kafka.listener.poll-timeout=200ms",
                "spring.kafka.listener.observation-enabled=true",
                "spring.kafka.consumer.auto-offset-reset=earliest",
                "spring.kafka.consumer.value-deserializer="
                    + JacksonJsonDeserializer.class.getName(),
                "spring.kafka.consumer.properties.spring.json.trusted.packages=*")
            .run();
  }

  @AfterAll
  static void stop() {
    application.close();
    kafka.close();
  }

  private static Payload typed(Class<?> type, String json, Header... more) {
    List<Header> headers = new ArrayList<>(List.of(more));
    headers.add(Header.of("__TypeId__", type.getName()));
    return new Payload("key".getBytes(UTF_8), json.getBytes(UTF_8), headers);
  }

  /** Spaced as no serializer would write it. */
  private static Payload order(String id, Header... more) {
    return typed(Order.class, "{ \"id\" :  \"" + id + "\" }", more);
  }

  private static Payload garbage() {
    return typed(Order.class, "{broken");
  }

  private static Result retry(JobRequest job) {
    return Bridge.retry(application, job).join();
  }

  @Test
  void aServersWordDelaysTheFirstRetryByADayAtMost() throws Exception {
    kafka.publish("throttled", order("any"));

    assertThat(kafka.jobs("throttled", 1).getFirst().notBefore()).hasToString("1d");
  }

  @Test
  @SuppressWarnings("unchecked")
  void aFailedRecordBecomesOneJobForEachGroupAndComesBackAsItWas() throws Exception {
    Header[] odd = {
      new Header("twice", null), Header.of("twice", ""), Header.of("reprise-id", "x")
    };
    Payload bad = order("bad-plain", odd);
    kafka.publish("plain", order("good"), bad, order("good"));

    kafka.awaitCommitted("plain", 3);
    JobRequest job = kafka.jobs("plain", 1).get(0);
    assertThat(job.payload().value()).isEqualTo(bad.value());
    assertThat(List.of(job.queue(), job.type())).containsOnly(kafka.name("plain"));
    assertThat(job.failure().name()).isEqualTo("java.lang.IllegalStateException");
    assertThat(job.policy().encode())
        .isEqualTo("backoff=90s\njitter=10%\nmaxAttempts=3\nabortOn=java.io.IOException");
    assertThat(kafka.jobs("Second.Group", 1).get(0).queue()).matches(".*-second-group-\\w{12}");

    kafka.awaitCommitted("Second.Group", 3);

    assertThat(retry(job).failure().name()).isEqualTo("java.lang.IllegalStateException");
    MENDED.add("bad-plain");
    assertThat(retry(job).failure()).isNull();
    assertThat(calls("plain")).hasSize(5);
    assertThat(calls("plain group")).containsOnly(kafka.name("plain"));
    assertThat(facts((ConsumerRecord<String, Order>) calls("plain").get(4)))
        .isEqualTo(facts((ConsumerRecord<String, Order>) calls("plain").get(1)));

    MENDED.remove("bad-plain");
    container("plain").stop();
    kafka.moveTo("plain", 0);
    container("plain").start();
    JobRequest again = kafka.jobs("plain", 2).get(1);
    assertThat(again.id()).isEqualTo(job.id());
    assertThat(again.payload()).isEqualTo(job.payload());
    assertThat(calls("second")).containsExactly("good", "bad-plain", "bad-plain", "good");
  }

  private static List<Object> facts(ConsumerRecord<String, Order> r) {
    return List.of(
        r.topic(), r.partition(), r.offset(), r.timestamp(), r.key(), r.value(), r.headers());
  }

  private static MessageListenerContainer container(String group) {
    return application
        .getBean(KafkaListenerEndpointRegistry.class)
        .getListenerContainersMatching((id, each) -> kafka.name(group).equals(each.getGroupId()))
        .iterator()
        .next();
  }

  private static Header ballast(int bytes) {
    byte[] value = new byte[bytes];
    new Random(1).nextBytes(value);
    return new Header("ballast", value);
  }

  @Test
  @SuppressWarnings("unchecked")
  void aLargeRecordIsHandedOverAndALargerOneIsReplayedFromItsTopic() throws Exception {
    Payload large = order("bad-large", ballast(16 << 20));
    Header[] many = new Header[JobRequest.MAX_HEADERS + 1];
    Arrays.fill(many, Header.of("h", ""));
    kafka.publish(
        "large",
        large,
        order("bad-larger", ballast(18 << 20)),
        order("bad-many", many),
        order("good"));

    kafka.awaitCommitted("large", 4);
    List<JobRequest> jobs = kafka.jobs("large", 3);
    assertThat(jobs.getFirst().payload()).isEqualTo(large);
    assertThat(jobs.subList(1, 3))
        .extracting(
            job -> job.origin().offset(),
            job -> job.failure().name(),
            job -> job.failure().verdict())
        .containsExactly(
            tuple(1L, "too-large", Verdict.PERMANENT), tuple(2L, "too-large", Verdict.PERMANENT));

    JobRequest larger = jobs.get(1);
    assertThat(larger.failure().names()).contains("IllegalStateException");
    MENDED.add("bad-larger");
    assertThat(retry(larger).failure()).isNull();
    assertThat(
            facts((ConsumerRecord<String, Order>) calls("large").getLast())
                .equals(facts((ConsumerRecord<String, Order>) calls("large").get(1))))
        .isTrue();

    kafka.expire("large", 2);
    Failure gone = retry(larger).failure();
    assertThat(gone.name()).isEqualTo("origin-gone");
    assertThat(gone.verdict()).isEqualTo(Verdict.PERMANENT);
    assertThat(calls("large")).hasSize(5);
  }

  @Test
  void aTraceHeaderThatSpringsMapperWroteAsJsonIsFollowed() {
    String trace = "463ac35c9f6413ad";
    Payload record =
        order(
            "bad-traced",
            Header.of("b3", "\"" + trace + "-a2fb4a1d1a96d312-1\""),
            Header.of("spring_json_header_types", "{\"b3\":\"java.lang.String\"}"));
    kafka.publish("traced", record);

    JobRequest job = kafka.jobs("traced", 1).getFirst();

    assertThat(job.origin().trace().values()).anyMatch(field -> field.contains(trace));
    assertThat(job.payload()).isEqualTo(record);
  }

  @Test
  void aRecordThatCannotBeDeserializedIsPermanentAndItsNeighbourCarriesOn() {
    kafka.publish("unreadable", garbage(), order("good"));

    kafka.awaitCommitted("unreadable", 2);
    JobRequest job = kafka.jobs("unreadable", 1).get(0);
    assertThat(job.payload()).isEqualTo(garbage());
    assertThat(job.failure().verdict()).isEqualTo(Verdict.PERMANENT);
    assertThat(retry(job).failure().verdict()).isEqualTo(Verdict.PERMANENT);
    assertThat(calls("unreadable")).containsExactly(new Order("good"));
  }

  @Test
  void aBatchThatNamesItsBadRecordLosesOnlyThatAndTheUnreadableOne() {
    kafka.awaitCommitted("guarded", 4);

    assertThat(kafka.jobs("guarded", 2))
        .extracting(JobRequest::payload, job -> job.failure().verdict())
        .containsExactly(
            tuple(garbage(), Verdict.PERMANENT), tuple(order("bad-index"), Verdict.RETRYABLE));
    assertThat(calls("guarded")).containsExactly("a", "bad-index", "b");
    assertThat(retry(kafka.jobs("guarded", 2).get(1)).failure().message())
        .isEqualTo("out of stock");
  }

  @Test
  void aBatchThatFailsAsAWholeIsJudgedRecordByRecord() {
    List<JobRequest> jobs = kafka.jobs("batch", 2);

    assertThat(jobs).allMatch(job -> job.failure().names().equals(List.of(Failure.UNNAMED)));
    assertThat(retry(jobs.get(0)).failure()).isNull();
    assertThat(retry(jobs.get(1)).failure().names()).contains("IllegalStateException");
    kafka.awaitCommitted("batch", 2);
  }

  @Test
  void aRetryOfAManualListenerEndsWithItsAcknowledgement() {
    kafka.publish("manual", order("bad-manual"));
    kafka.awaitCommitted("manual", 1);
    JobRequest job = kafka.jobs("manual", 1).get(0);
    MENDED.add("bad-manual");

    CompletableFuture<Result> refused = Bridge.retry(application, job);
    CompletableFuture<Result> accepted = Bridge.retry(application, job);

    assertThat(accepted).isNotDone();
    ((Acknowledgment) calls("manual").get(0)).nack(Duration.ofSeconds(7));
    ((Acknowledgment) calls("manual").get(1)).acknowledge();
    assertThat(refused.join().failure().delay()).hasSeconds(7);
    assertThat(accepted.join().failure()).isNull();
  }

  @Test
  void aClassLevelListenerPicksTheSameMethodAndEveryAttemptJoinsTheFirstTrace() {
    kafka.publish("typed", typed(Refund.class, "{\"id\": \"bad-typed\"}"));
    JobRequest job = kafka.jobs("typed", 1).get(0);

    retry(job);
    retry(job);

    assertThat(calls("typed")).hasSize(3).containsOnly(new Refund("bad-typed"));
    // The listener's span ends a little after the hand-off that this test has seen.
    MutableSpan first =
        await()
            .atMost(Duration.ofSeconds(60))
            .until(
                () ->
                    SPANS.stream()
                        .filter(s -> String.valueOf(s.name()).startsWith(kafka.name("typed")))
                        .findFirst(),
                Optional::isPresent)
            .orElseThrow();
    assertThat(SPANS)
        .filteredOn(span -> job.id().equals(span.tag("reprise.id")))
        .hasSize(2)
        .allMatch(span -> span.traceId().equals(first.traceId()) && span.error() != null);
  }
}
