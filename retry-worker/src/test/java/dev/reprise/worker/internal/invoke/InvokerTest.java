package dev.reprise.worker.internal.invoke;

import static dev.reprise.worker.StandIn.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.Failure;
import dev.reprise.wire.Origin;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.BatchHandler;
import dev.reprise.worker.Direct;
import dev.reprise.worker.Handler;
import dev.reprise.worker.JobFailure;
import dev.reprise.worker.TestJob;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import tools.jackson.databind.json.JsonMapper;

@SuppressWarnings("FutureReturnValueIgnored") // The invoker takes the futures that handlers return.
class InvokerTest {
  private static final TestJob JOB = TestJob.of("any").id("order/42");

  @Test
  void aTraceReadsAsTheJdkPrintsIt() {
    var error = new IllegalStateException("outer", new IOException("inner"));
    var printed = new StringWriter();
    error.printStackTrace(new PrintWriter(printed));

    assertThat(Failures.of(error).stackTrace()).isEqualToNormalizingNewlines(printed.toString());
  }

  @Test
  void theRootCauseSurvivesAVeryDeepWrapper() {
    var error = new IllegalStateException("outer", new IOException("inner"));
    var frames = new StackTraceElement[1000];
    Arrays.fill(frames, new StackTraceElement("a.Deep", "call", "Deep.java", 1));
    error.setStackTrace(frames);

    assertThat(Failures.of(error).stackTrace()).contains("Caused by: java.io.IOException: inner");
  }

  @Test
  void oddExceptionsStillFailTheAttempt() {
    var circular = new IllegalStateException();
    circular.initCause(new IOException(null, circular));
    class Hostile extends RuntimeException {
      @Override
      public String getMessage() {
        throw new UnsupportedOperationException();
      }
    }

    assertThat(
            Direct.call(
                    attempt -> {
                      throw circular;
                    },
                    JOB)
                .failure()
                .names())
        .contains("IOException");
    assertThat(
            Direct.call(
                    attempt -> {
                      throw new Hostile();
                    },
                    JOB)
                .failure()
                .name())
        .endsWith("Hostile");
  }

  @Test
  void aJobFailureCountsWhereverItIsAmongTheCauses() {
    var said = JobFailure.of(new IOException("down")).retryAfter(Duration.ofSeconds(3));

    Failure failure =
        Direct.call(attempt -> CompletableFuture.failedFuture(new RuntimeException(said)), JOB)
            .failure();

    assertThat(failure.name() + failure.message()).isEqualTo("java.io.IOExceptiondown");
    assertThat(failure.delay()).hasSeconds(3);
  }

  @Test
  void aFuturesWrapperIsNotTheErrorsName() {
    Handler handler =
        attempt -> CompletableFuture.failedFuture(new IOException()).thenApply(x -> x);

    assertThat(Direct.call(handler, JOB).failure().name()).isEqualTo("java.io.IOException");
  }

  @Test
  void anAbortInterruptsTheHandlerAndKeepsTheItemsThatWereDone() {
    var results = new CopyOnWriteArrayList<Result>();
    var steps = new AtomicInteger();
    BatchHandler handler =
        batch -> {
          batch.items().get(0).succeed("first");
          steps.incrementAndGet();
          try {
            return new CountDownLatch(1).await(1, TimeUnit.HOURS);
          } finally {
            steps.incrementAndGet();
          }
        };
    Invocation call =
        Direct.start(new Route.Batched(handler, 2, Duration.ZERO), results::addAll, JOB, JOB);
    eventually().until(() -> steps.get() == 1);

    call.abort("timeout", "too long");

    eventually().until(() -> steps.get() == 2);
    assertThat(results)
        .extracting(r -> r.failure() == null ? "ok" : r.failure().name())
        .containsExactly("ok", "timeout");
  }

  @Test
  void logsCarryTheJobOnlyDuringItsCall() {
    Result result =
        Direct.call(attempt -> MDC.get("reprise.id") + " " + MDC.get("reprise.attempt"), JOB);

    assertThat(result.bytes()).asString(UTF_8).isEqualTo("order/42 2");
    assertThat(MDC.get("reprise.id")).isNull();
  }

  @Test
  void anObservationContinuesTheJobsTraceAndLastsUntilTheFutureEnds() {
    var stopped = new ArrayList<String>();
    var registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler<ReceiverContext<Attempt>>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return context instanceof ReceiverContext;
              }

              @Override
              public void onStop(ReceiverContext<Attempt> context) {
                stopped.add(
                    context.getGetter().get(context.getCarrier(), "traceparent")
                        + " "
                        + (context.getError() != null));
              }
            });
    var invoker = new Invoker(JsonMapper.shared(), registry);
    var pending = new CompletableFuture<String>();
    TestJob job = TestJob.of("any").header("traceparent", "written");

    var first = invoker.invoke(new Route.Single(attempt -> pending), List.of(job.attempt()));
    job.origin(new Origin("orders", 0, 0L, null, null, Map.of("traceparent", "failed")));
    var second =
        invoker.invoke(
            new Route.Single(
                attempt -> registry.getCurrentObservation().getContext().getContextualName()),
            List.of(job.attempt()));
    pending.completeExceptionally(new IOException());

    assertThat(stopped).containsExactly("failed false", "written true");
    assertThat(first).isDone();
    assertThat(second.join().get(0).bytes()).asString(UTF_8).isEqualTo("retry any");
  }
}
