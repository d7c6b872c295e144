package dev.reprise.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.store.job.Jobs;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.instrumentation.kafkaclients.v2_6.KafkaTelemetry;
import io.opentelemetry.instrumentation.kafkaclients.v2_6.internal.OpenTelemetryConsumerInterceptor;
import io.opentelemetry.instrumentation.kafkaclients.v2_6.internal.OpenTelemetryProducerInterceptor;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** OpenTelemetry instruments every Kafka client of the producer, the scheduler and the worker. */
class TracingIT {
  /** With no processor at all, the instrumentation starts no span and writes no header. */
  private static final SpanProcessor DISCARDING =
      SimpleSpanProcessor.create(SpanExporter.composite());

  private static final KafkaTelemetry TELEMETRY =
      KafkaTelemetry.create(
          OpenTelemetrySdk.builder()
              .setTracerProvider(SdkTracerProvider.builder().addSpanProcessor(DISCARDING).build())
              .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
              .build());

  /** Spring's properties are text, and cannot carry the object that the interceptor wants. */
  public static final class Sending extends OpenTelemetryProducerInterceptor<byte[], byte[]> {
    @Override
    public void configure(Map<String, ?> settings) {
      super.configure(merged(settings, TELEMETRY.producerInterceptorConfigProperties()));
    }
  }

  /** As {@link Sending}. */
  public static final class Receiving extends OpenTelemetryConsumerInterceptor<byte[], byte[]> {
    @Override
    public void configure(Map<String, ?> settings) {
      super.configure(merged(settings, TELEMETRY.consumerInterceptorConfigProperties()));
    }
  }

  private static Map<String, Object> merged(Map<String, ?> some, Map<String, ?> others) {
    Map<String, Object> all = new HashMap<>(some);
    all.putAll(others);
    return all;
  }

  @Test
  void everyAttemptGetsTheHeadersThatKafkaAcknowledged() throws Exception {
    try (var rig =
        new Rig(
            Map.of(
                "spring.kafka.producer.properties.interceptor.classes", Sending.class.getName(),
                "spring.kafka.consumer.properties.interceptor.classes",
                    Receiving.class.getName()))) {
      TestQueue queue = rig.queue();
      var own = List.of(Header.of("tenant", "acme"), new Header("empty", null));
      var payload = new Payload(null, "v".getBytes(UTF_8), own);
      try (var worker =
          queue.worker(job -> job.attempt() < 3 ? FakeWorker.fail(job) : FakeWorker.succeed(job))) {
        queue.submit("a", payload, "backoff=1ms");
        queue.submit("a", payload, "backoff=1ms");
        queue.awaitState("a", "succeeded");

        long serial = queue.serial("a");
        Payload accepted = rig.bean(Jobs.class).load(List.of(serial), 1000).get(serial).payload();
        assertThat(accepted.headers()).startsWith(own.get(0), own.get(1));
        assertThat(accepted.headers().getLast().name()).isEqualTo("traceparent");
        assertThat(worker.jobs()).map(Dispatch::payload).containsExactly(accepted, accepted);
        assertThat(worker.runs).map(FakeWorker.Run::lastHeader).containsOnly("traceparent");
        Rig.eventually().until(() -> rig.counted("reprise.jobs.repeated", queue.name()) == 1);
        assertThat(queue.deaths()).isEmpty();
      }
    }
  }
}
