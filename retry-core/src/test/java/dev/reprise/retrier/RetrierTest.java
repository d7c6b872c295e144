package dev.reprise.retrier;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.Backoff;
import dev.reprise.policy.PolicyBuilder;
import dev.reprise.policy.RetryPolicy;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class RetrierTest {
  private final List<Duration> slept = new ArrayList<>();
  private Instant now = Instant.EPOCH;

  private RetrierBuilder retrier(UnaryOperator<PolicyBuilder> change) {
    PolicyBuilder policy =
        RetryPolicy.builder().backoff(Backoff.parse("exponential")).maxAttempts(3);
    return Retrier.builder(change.apply(policy).build())
        .clock(() -> now)
        .sleeper(wait -> {
          slept.add(wait);
          now = now.plus(wait);
        });
  }

  @Test
  void retriesUntilACallSucceedsAndRunsTheHooksInOrder() throws IOException {
    List<String> events = new ArrayList<>();
    Retrier retrier =
        retrier(p -> p)
            .before(number -> events.add("before " + number))
            .after(attempt -> events.add("after " + attempt.number()))
            .beforeSleep(RetryLog.to(events::add, "fetch"))
            .build();

    assertThat(retrier.call(new Flaky(1)::call)).isEqualTo("call 2");
    assertThat(events)
        .containsExactly(
            "before 1",
            "after 1",
            "fetch: attempt 1 failed: java.io.IOException. Next in 1s.",
            "before 2");
  }

  @Test
  void exhaustionThrowsTheLastException() {
    assertThatThrownBy(() -> retrier(p -> p).build().call(new Flaky(9)::call))
        .isInstanceOf(IOException.class)
        .hasMessage("call 3");
    assertThat(slept).containsExactly(ofSeconds(1), ofSeconds(2));
  }

  @Test
  void wrappedExhaustionHoldsEveryAttempt() {
    assertThatThrownBy(() -> retrier(p -> p).wrapExhaustion(true).build().call(new Flaky(9)::call))
        .hasRootCauseMessage("call 3")
        .isInstanceOfSatisfying(
            RetriesExhaustedException.class,
            e ->
                assertThat(e.attempts())
                    .map(attempt -> attempt.error().getMessage())
                    .containsExactly("call 1", "call 2", "call 3"));
  }

  @Test
  void aRejectedResultIsRetriedWhateverTheErrorRules() throws IOException {
    Retrier retrier =
        retrier(p -> p.retryOn("timeout")).retryIfResult(String.class, "call 1"::equals).build();

    assertThat(retrier.call(new Flaky(0)::call)).isEqualTo("call 2");
    assertThatThrownBy(() -> retrier.call(() -> "call 1"))
        .isInstanceOfSatisfying(
            RetriesExhaustedException.class,
            e -> assertThat(e.attempts().get(2).result()).isEqualTo("call 1"));
  }

  @Test
  void anExceptionThatThePredicateRefusesIsThrownAsItIs() {
    Retrier retrier =
        retrier(p -> p).retryIf(e -> "call 1".equals(e.getMessage())).wrapExhaustion(true).build();

    assertThatThrownBy(() -> retrier.call(new Flaky(9)::call)).hasMessage("call 2");
  }

  @Test
  void stopsBeforeAWaitThatWouldPassTheDeadline() {
    Retrier retrier = retrier(p -> p.unlimitedAttempts().deadline(ofSeconds(6))).build();

    assertThatThrownBy(() -> retrier.call(new Flaky(9)::call)).hasMessage("call 3");
    assertThat(now).isEqualTo(Instant.ofEpochSecond(3));
  }

  @Test
  void noAttemptStartsAfterAWaitThatOverran() {
    Retrier retrier =
        retrier(p -> p.deadline(ofSeconds(6))).sleeper(wait -> now = now.plusSeconds(7)).build();

    assertThatThrownBy(() -> retrier.call(new Flaky(9)::call)).hasMessage("call 1");
  }

  @Test
  void anInterruptEndsTheWaitAndStaysSet() {
    Retrier retrier =
        Retrier.builder(RetryPolicy.builder().backoff(Backoff.parse("1h")).build())
            .beforeSleep((attempt, wait) -> Thread.currentThread().interrupt())
            .build();

    assertThatThrownBy(() -> retrier.call(new Flaky(9)::call))
        .isInstanceOf(RetryInterruptedException.class)
        .hasRootCauseMessage("call 1");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void errorsAndInterruptedExceptionsAreNeverRetried() {
    Retrier retrier = retrier(p -> p.retryOn("*")).build();

    assertThatThrownBy(() -> retrier.run(() -> raise(new InterruptedException())))
        .isInstanceOf(InterruptedException.class);
    assertThatThrownBy(() -> retrier.run(() -> raise(new StackOverflowError())))
        .isInstanceOf(StackOverflowError.class);
    assertThat(slept).isEmpty();
  }

  @Test
  void aStatedTimeoutInterruptsTheAttemptAndIsRetried() {
    Retrier retrier = retrier(p -> p.timeout(ofMillis(10)).retryOn("timeout")).build();

    assertThatThrownBy(() -> retrier.run(new CountDownLatch(1)::await))
        .isInstanceOf(AttemptTimeoutException.class);
    assertThat(slept).hasSize(2);
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void aCopyChangesOnlyWhatIsAskedFor() {
    Retrier original = retrier(p -> p).build();
    Retrier copy = original.withPolicy(p -> p.maxAttempts(2));

    assertThatThrownBy(() -> copy.call(new Flaky(9)::call)).hasMessage("call 2");
    assertThat(slept).containsExactly(ofSeconds(1));
    assertThat(original.policy().maxAttempts()).hasValue(3);
    assertThat(copy.policy().statedTimeout()).isEmpty();
  }

  @Test
  void aBadChunkDoesNotStopTheOthers() {
    List<Integer> stored = new ArrayList<>();
    Flaky database = new Flaky(1);
    ChunkAction<Integer> store =
        chunk -> {
          database.call();
          if (chunk.removeIf(item -> item == 3)) {
            throw new IOException("bad item");
          }
          stored.addAll(chunk);
        };

    assertThatThrownBy(() -> retrier(p -> p).build().runInChunks(List.of(1, 2, 3, 4, 5), 2, store))
        .hasMessage("2 of 5 items failed")
        .isInstanceOfSatisfying(
            FailedChunksException.class, e -> assertThat(e.chunks().get(0).from()).isEqualTo(2));
    assertThat(stored).containsExactly(1, 2, 5);
  }

  interface Client {
    String get() throws IOException;

    CompletableFuture<String> getLater();

    Optional<String> find() throws IOException;

    int count() throws IOException;
  }

  private record FlakyClient(Flaky flaky) implements Client {
    @Override
    public String get() throws IOException {
      return flaky.call();
    }

    @Override
    public CompletableFuture<String> getLater() {
      return flaky.callAsync();
    }

    @Override
    public Optional<String> find() throws IOException {
      return Optional.of(get());
    }

    @Override
    public int count() throws IOException {
      return get().length();
    }
  }

  @Test
  void aWrappedClientRetriesBlockingAndAsyncMethods() {
    Retrier retrier = retrier(p -> p.backoff(Backoff.parse("1ms"))).build();
    Client client = retrier.wrap(Client.class, new FlakyClient(new Flaky(5)));

    assertThatThrownBy(client::get).isInstanceOf(IOException.class).hasMessage("call 3");
    assertThat(client.getLater().join()).isEqualTo("call 6");
  }

  @Test
  void anIgnoredErrorGivesAnEmptyResult() throws IOException {
    Retrier retrier = retrier(p -> p.ignore(IOException.class)).build();
    Client client = retrier.wrap(Client.class, new FlakyClient(new Flaky(9)));

    assertThat(client.get()).isNull();
    assertThat(client.find()).isEmpty();
    assertThat(client.count()).isZero();
    assertThat(slept).isEmpty();
  }

  private static <E extends Throwable> void raise(E error) throws E {
    throw error;
  }
}
