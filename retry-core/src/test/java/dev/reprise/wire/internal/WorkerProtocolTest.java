package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.Failure;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerProtocolTest {
  private static final Payload EMPTY = new Payload(null, null, List.of());

  @Provide
  Arbitrary<Payload> payloads() {
    return Samples.payloads();
  }

  @Provide
  Arbitrary<Failure> failures() {
    return Samples.failures();
  }

  private static Dispatch dispatch(Payload payload) {
    return new Dispatch(
        "t",
        "q",
        "a\"b",
        "charge",
        2,
        5,
        1,
        300,
        9L,
        Samples.ORIGIN,
        true,
        payload,
        new Terms(3, true, true, 2, "backoff=1s", 1));
  }

  private static Outcome failed(Failure failure, byte[] result) {
    Failure delayed = failure.withDelay(Duration.ofSeconds(3)).withMinDelay(Duration.ofMillis(1));
    return new Outcome("t", Outcome.Kind.FAILED, "w", 1L, 2L, delayed, result);
  }

  private static ConsumerRecord<byte[], byte[]> consumed(ProducerRecord<byte[], byte[]> sent) {
    var record = new ConsumerRecord<>(sent.topic(), 0, 0, sent.key(), sent.value());
    sent.headers().forEach(record.headers()::add);
    return record;
  }

  private static Dispatch readDispatch(byte[] json) {
    var record = EMPTY.toRecord("tier", 0);
    record.headers().add(Dispatch.HEADER, json);
    return Dispatch.read(consumed(record));
  }

  @Property(seed = "1", tries = 300)
  void aDispatchCarriesTheUsersBytesUnchanged(@ForAll("payloads") Payload payload) {
    Dispatch dispatch = dispatch(payload);

    assertThat(Dispatch.read(consumed(dispatch.toRecord("tier", 0)))).isEqualTo(dispatch);
  }

  /** As instrumentation does, it removes the headers that it writes. */
  @Property(seed = "4", tries = 300)
  void aTracerOnTheWayChangesNoneOfTheUsersHeaders(
      @ForAll("payloads") Payload payload, @ForAll long seed) {
    var random = new Random(seed);
    List<String> names = List.of("traceparent", "baggage", "X-B3-TraceId");
    List<Header> headers = new ArrayList<>(payload.headers());
    for (int i = random.nextInt(5); i > 0; i--) {
      byte[] value = random.nextBoolean() ? null : new byte[] {(byte) random.nextInt()};
      headers.add(
          random.nextInt(headers.size() + 1), new Header(names.get(random.nextInt(3)), value));
    }
    headers.add(random.nextInt(headers.size() + 1), Header.of(Dispatch.HEADER, "the user's own"));
    Dispatch dispatch = dispatch(new Payload(payload.key(), payload.value(), headers));
    var record = dispatch.toRecord("tier", 0);
    assertThat(List.of(record.headers().toArray()).getLast().key()).isEqualTo(Dispatch.HEADER);

    for (String name : names.subList(0, random.nextInt(4))) {
      record.headers().remove(name).add(name, "the scheduler's".getBytes(UTF_8));
    }

    assertThat(Dispatch.read(consumed(record))).isEqualTo(dispatch);
  }

  @Property(seed = "2", tries = 300)
  void anOutcomeReadsBack(@ForAll("failures") Failure failure, @ForAll byte[] result) {
    Outcome read = Outcome.read("t", failed(failure, result).toRecord("outcomes", 0).value());

    assertThat(read.result()).isEqualTo(result);
    assertThat(read).isEqualTo(failed(failure, read.result()));
  }

  @Property(seed = "5", tries = 100)
  void aBatchReadsBackInItsOrder(@ForAll("failures") Failure failure) {
    // A pattern has its own use for this character.
    Assume.that(failure.stackTrace() == null || failure.stackTrace().indexOf(1) < 0);
    List<Outcome> outcomes =
        List.of(
            new Outcome("a", Outcome.Kind.FAILED, "w", 1L, 2L, failure, null, 2, null, 102L, 0),
            new Outcome("b", Outcome.Kind.RETURNED, null, null, null, null, null, 0, null, null, 1),
            new Outcome(
                "a", Outcome.Kind.SUCCEEDED, "w", 102L, 103L, null, null, 3, 102L, null, 0));

    assertThat(OutcomeBatch.read(OutcomeBatch.toRecord(outcomes, "o", 0).value()))
        .isEqualTo(outcomes);
  }

  private static List<Outcome> failuresWithOneTrace(int count, int frames) {
    return IntStream.range(0, count)
        .mapToObj(job -> {
          String message = "job " + job;
          String trace =
              "Wrapper: E: %s\n%sCaused by: E: %s\n"
                  .formatted(message, "\tat a.B.c\n".repeat(frames), message);
          return Outcome.failed(
              "t",
              new Failure("E", List.of(), message, trace, Failure.Verdict.RETRYABLE, null, null));
        })
        .toList();
  }

  @Test
  void tracesThatDifferOnlyInTheirMessagesAreSentOnce() {
    List<Outcome> outcomes = failuresWithOneTrace(50, 1000);

    byte[] json = OutcomeBatch.toRecord(outcomes, "o", 0).value();

    assertThat(json).hasSizeLessThan(20_000);
    assertThat(OutcomeBatch.read(json)).isEqualTo(outcomes);
  }

  @Test
  void aBatchsTracesCannotUnpackWithoutBound() {
    byte[] json = OutcomeBatch.toRecord(failuresWithOneTrace(1000, 1000), "o", 0).value();

    assertThatThrownBy(() -> OutcomeBatch.read(json)).hasMessageContaining("over 8 MB");
    assertThat(TracePatterns.fill("\1".repeat(10_000), "m".repeat(2000))).hasSizeLessThan(30_000);
  }

  @Test
  void aPulseAndAListOfHandlersReadBack() {
    var pulse = new Pulse(Instant.ofEpochMilli(5), 4L, Set.of("a"), Set.of("b"), Set.of("1.2"));
    var handlers = new HandlerList("q", List.of("charge", "refund"));

    assertThat(Pulse.fromJson(pulse.toJson())).isEqualTo(pulse);
    assertThat(HandlerList.read(handlers.toRecord("o").value())).isEqualTo(handlers);
  }

  @Property(seed = "3", tries = 3000)
  void damagedJsonIsReadOrRefusedAsAFormatError(@ForAll long seed) {
    var damage = new Damage(seed);
    Outcome outcome = failed(Failure.named("http-503", "busy"), new byte[] {1, 2, 3, 4});
    var traced = new Payload(null, null, List.of(Header.of("b3", "1")));
    var tier = dispatch(traced).toRecord("tier", 0);

    readOrRefuse(damage.to(outcome.toRecord("o", 0).value()), json -> Outcome.read("t", json));
    readOrRefuse(
        damage.to(
            new Pulse(Instant.ofEpochMilli(1), null, Set.of("a"), Set.of(), Set.of()).toJson()),
        Pulse::fromJson);
    readOrRefuse(
        damage.to(OutcomeBatch.toRecord(List.of(outcome), "o", 0).value()), OutcomeBatch::read);
    readOrRefuse(
        damage.to(new HandlerList("q", List.of("t")).toRecord("o").value()), HandlerList::read);
    readOrRefuse(damage.to(Origins.toJson(Samples.ORIGIN)), Origins::fromJson);
    readOrRefuse(
        damage.to(tier.headers().lastHeader(Dispatch.HEADER).value()),
        WorkerProtocolTest::readDispatch);
  }

  private static void readOrRefuse(byte[] json, Consumer<byte[]> reader) {
    try {
      reader.accept(json);
    } catch (RuntimeException e) {
      assertThat(e).as(new String(json, UTF_8)).isInstanceOf(WireFormatException.class);
    }
  }

  @Test
  void unknownAndNullFieldsAreSkipped() {
    String json = "{\"new\": {\"a\": [1]}, \"error\": null, \"outcome\": \"Succeeded\", \"v\": 1}";

    assertThat(Outcome.read("t", json.getBytes(UTF_8)).kind()).isEqualTo(Outcome.Kind.SUCCEEDED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"v": 2, "outcome": "succeeded"}                | v must be 1
          {"v": 1}                                        | outcome is missing
          {"v": 1, "outcome": "failed"}                   | error must be given
          {"v": 1, "outcome": "failed", "error": {}}      | error.name is missing
          {"v": 1, "outcome": "succeeded", "endedAt": -1} | endedAt is out of range
          {"v": 1, "outcome": "succeeded"                 | malformed JSON
          """)
  void aBadOutcomeSaysWhatIsWrong(String json, String problem) {
    assertThatThrownBy(() -> Outcome.read("t", json.getBytes(UTF_8)))
        .isInstanceOf(WireFormatException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void aPulseReadsBack() {
    Pulse pulse =
        new Pulse(
            Instant.ofEpochSecond(5, 123_456_000), null, Set.of("a", "b"), Set.of(), Set.of());

    assertThat(Pulse.fromJson(pulse.toJson())).isEqualTo(pulse);
  }
}
