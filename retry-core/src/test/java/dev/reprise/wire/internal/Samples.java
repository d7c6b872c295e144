package dev.reprise.wire.internal;

import dev.reprise.policy.Failure;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Generates the values that records carry. */
final class Samples {
  static final Origin ORIGIN =
      new Origin(
          "orders", 3, 42L, 1_900_000_000_000L, "billing", Map.of("traceparent", "00-a-b-01"));

  private Samples() {}

  static Arbitrary<Payload> payloads() {
    var bytes = Arbitraries.bytes().array(byte[].class).ofMaxSize(20).injectNull(0.2);
    var names = Arbitraries.of("", "a", "A", " a", "reprise", "x-reprise-id", "ключ");
    var headers = Combinators.combine(names, bytes).as(Header::new).list().ofMaxSize(6);
    return Combinators.combine(bytes, bytes, headers).as(Payload::new);
  }

  static Arbitrary<Failure> failures() {
    var name = Arbitraries.strings().alpha().ofMinLength(1).ofMaxLength(10);
    var text = Arbitraries.strings().all().ofMaxLength(30).map(String::strip).injectNull(0.2);
    return Combinators.combine(
            name, name.list().ofMaxSize(3), text, text, Arbitraries.of(Failure.Verdict.class))
        .as((first, others, message, trace, verdict) ->
            new Failure(first, others, message, trace, verdict, null, null));
  }
}
