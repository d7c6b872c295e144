package dev.reprise.policy;

import dev.reprise.policy.internal.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Generates policies over the whole range that the builder takes. */
public final class Policies {
  private Policies() {}

  public static Arbitrary<RetryPolicy> any() {
    var names = Arbitraries.of("http-5*", "timeout", "@aws", "a.B$C").array(String[].class);
    Arbitrary<Consumer<PolicyBuilder>> option =
        Arbitraries.oneOf(
            backoffs().map(backoff -> builder -> builder.backoff(backoff)),
            jitters().map(jitter -> builder -> builder.jitter(jitter)),
            Arbitraries.integers()
                .between(1, 1_000_000)
                .map(n -> builder -> builder.maxAttempts(n)),
            durations().map(limit -> builder -> builder.unlimitedAttempts().deadline(limit)),
            durations().map(since -> builder -> builder.deadline(Instant.EPOCH.plus(since))),
            durations().filter(d -> !d.isZero()).map(limit -> builder -> builder.timeout(limit)),
            names.ofMaxSize(3).map(list -> builder -> builder.retryOn(list)),
            names.ofMaxSize(3).map(list -> builder -> builder.abortOn(list)),
            names.ofMaxSize(3).map(list -> builder -> builder.ignore(list)));
    return option
        .list()
        .ofMaxSize(12)
        .map(options -> {
          PolicyBuilder builder = RetryPolicy.builder();
          options.forEach(each -> each.accept(builder));
          return builder.build();
        });
  }

  static Arbitrary<Duration> durations() {
    return Arbitraries.longs().between(0, Durations.MAX_MILLIS).map(Duration::ofMillis);
  }

  static Arbitrary<Backoff> backoffs() {
    var ordered = durations().list().ofSize(2).map(two -> two.stream().sorted().toList());
    var step = Combinators.combine(Arbitraries.integers().between(1, 9999), durations());
    return Arbitraries.oneOf(
        durations().map(Backoff::fixed),
        Combinators.combine(durations(), Arbitraries.doubles().between(1, 1000), ordered)
            .as((first, by, ends) -> new Backoff.Exponential(first, by, ends.get(0), ends.get(1))),
        Combinators.combine(durations(), durations(), durations()).as(Backoff::linear),
        ordered.map(ends -> Backoff.random(ends.get(0), ends.get(1))),
        step.as(Backoff::step).list().ofMinSize(1).ofMaxSize(100).map(Backoff.Steps::new));
  }

  static Arbitrary<Jitter> jitters() {
    return Arbitraries.oneOf(
        Arbitraries.of(Jitter.none(), Jitter.full()),
        Arbitraries.doubles().between(0, 100).map(Jitter::percent),
        durations().map(Jitter::upTo));
  }
}
