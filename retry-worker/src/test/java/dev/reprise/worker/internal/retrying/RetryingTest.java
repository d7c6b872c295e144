package dev.reprise.worker.internal.retrying;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.Backoff;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.retrier.Retrier;
import dev.reprise.worker.retrying.Retrying;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class RetryingTest {
  private final ApplicationContextRunner application =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(RetryingAutoConfiguration.class))
          .withPropertyValues("attempts=3");

  @Retrying(backoff = "1ms")
  static class Gateway {
    private final AtomicInteger calls = new AtomicInteger();

    public void byClass() throws IOException {
      throw new IOException("call " + calls.incrementAndGet());
    }

    @Retrying(backoff = "1ms", maxAttempts = "${attempts}", retryOn = IOException.class)
    public CompletableFuture<String> later() {
      return CompletableFuture.failedFuture(new IOException("call " + calls.incrementAndGet()));
    }

    @Retrying(ignoreNames = "FileNotFound*")
    public Optional<String> find() throws IOException {
      throw new FileNotFoundException();
    }
  }

  static class Named {
    @Retrying(value = "patient", maxAttempts = "3")
    void run() {
      throw new IllegalStateException("down");
    }
  }

  static class Hidden {
    @Retrying
    final void run() {}
  }

  static class Unitless {
    @Retrying(backoff = "10")
    void run() {}
  }

  @Test
  void aMethodsAnnotationReplacesThatOfItsClass() {
    application
        .withBean(Gateway.class)
        .run(context -> {
          Gateway gateway = context.getBean(Gateway.class);
          assertThatThrownBy(gateway::byClass).hasMessage("call 4");
          assertThatThrownBy(gateway.later()::join).hasRootCauseMessage("call 7");
          assertThat(gateway.find()).isEmpty();
        });
  }

  @Test
  void aNamedRetrierGivesThePolicyAndHooks() {
    List<Duration> slept = new ArrayList<>();
    RetryPolicy hourly = RetryPolicy.builder().backoff(Backoff.parse("1h")).build();

    application
        .withBean(Named.class)
        .withBean(
            "patient", Retrier.class, () -> Retrier.builder(hourly).sleeper(slept::add).build())
        .run(context -> assertThatThrownBy(context.getBean(Named.class)::run).hasMessage("down"));

    assertThat(slept).containsExactly(Duration.ofHours(1), Duration.ofHours(1));
  }

  @Test
  void whatCannotWorkStopsStartUp() {
    Map.of(
            Hidden.class, "Hidden.run: a private, static or final method",
            Unitless.class, "Unitless.run: backoff: \"10\" has a number with no unit",
            Named.class, "Named.run: No bean named 'patient'")
        .forEach((type, reason) ->
            application
                .withBean(type)
                .run(context -> assertThat(context).getFailure().hasMessageContaining(reason)));
  }
}
