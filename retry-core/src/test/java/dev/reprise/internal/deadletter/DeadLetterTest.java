package dev.reprise.internal.deadletter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.Failure;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Origins;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeadLetterTest {
  @Test
  void springCloudStreamHasBinaryNumbersAndItsNewestHeadersLast() {
    DeadLetter letter =
        read(
            Header.of("x-original-topic", "older"),
            Header.of("x-original-topic", "orders"),
            new Header("x-original-partition", ByteBuffer.allocate(4).putInt(3).array()),
            new Header("x-original-offset", ByteBuffer.allocate(8).putLong(42).array()),
            new Header("x-original-timestamp", ByteBuffer.allocate(8).putLong(1000).array()),
            Header.of("x-exception-fqcn", "com.shop.Declined"),
            Header.of("x-exception-message", "no funds"),
            Header.of(
                "x-exception-stacktrace", "com.shop.Declined\nCaused by: java.io.IOException: x"));

    assertThat(letter.origin()).isEqualTo(new Origin("orders", 3, 42L, 1000L, null));
    assertThat(letter.failure().message()).isEqualTo("no funds");
    assertThat(letter.failure().names())
        .containsExactly("com.shop.Declined", "Declined", "java.io.IOException", "IOException");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dead-letter-", "delayed-retry-"})
  void smallRyeHasItsNewestErrorFirstAndItsOriginLast(String newest) {
    DeadLetter letter =
        read(
            Header.of(newest + "exception-class-name", "com.shop.Declined"),
            Header.of(newest + "reason", "no funds"),
            Header.of(newest + "topic", "orders_retry_20000"),
            Header.of(newest + "partition", "0"),
            Header.of(newest + "offset", "5"),
            Header.of("delayed-retry-exception-class-name", "com.shop.Unpaid"),
            Header.of("delayed-retry-reason", "older"),
            Header.of("delayed-retry-cause-class-name", "java.io.IOException"),
            Header.of("delayed-retry-cause", "the older one's cause"),
            Header.of("delayed-retry-topic", "orders"),
            Header.of("delayed-retry-partition", "1"),
            Header.of("delayed-retry-offset", "1234"),
            Header.of("delayed-retry-count", "2"));

    assertThat(letter.origin()).isEqualTo(new Origin("orders", 1, 1234L, null, null));
    assertThat(letter.failure().name()).isEqualTo("com.shop.Declined");
    assertThat(letter.failure().message()).isEqualTo("no funds");
  }

  @ParameterizedTest
  @CsvSource({
    "x-exception-fqcn, x-exception-stacktrace, '\n'",
    "kafka_dlt-exception-cause-fqcn, kafka_dlt-exception-stacktrace, '\r\n'",
    "__streams.errors.exception, __streams.errors.stacktrace, '\n'"
  })
  void aCauseThatOnlyTheTraceHasNamesTheError(String name, String traceName, String lineEnd) {
    String wrapper = "org.springframework.messaging.MessageHandlingException";
    String trace =
        """
        org.springframework.kafka.listener.ListenerExecutionFailedException: Listener failed
        \tat a.B.c(B.java:1)
        \tSuppressed: java.lang.Exception: closing
        \tCaused by: com.shop.Unrelated
        Caused by: %s: error occurred in message handler
        \tat a.B.d(B.java:2)
        Caused by: com.shop.Basket$Unknown: no basket 17
        for this customer
        \t... 9 more
        Caused by: java.sql.SQLException
        \t... 9 more
        """
            .formatted(wrapper);

    Failure failure =
        read(Header.of(name, wrapper), Header.of(traceName, trace.replace("\n", lineEnd)))
            .failure();

    assertThat(failure.name()).isEqualTo("com.shop.Basket$Unknown");
    assertThat(failure.message()).isEqualTo("no basket 17" + lineEnd + "for this customer");
    assertThat(failure.names())
        .contains("Unknown", "SQLException", wrapper)
        .doesNotContain("Unrelated");
  }

  @Test
  void aWrapperWithNoCauseNamesTheErrorItself() {
    String wrapper = "org.apache.kafka.connect.errors.ConnectException";

    Failure failure =
        read(
                Header.of("__connect.errors.exception.class.name", wrapper),
                Header.of("__connect.errors.exception.message", "no table"))
            .failure();

    assertThat(List.of(failure.name(), failure.message())).containsExactly(wrapper, "no table");
  }

  @ParameterizedTest
  @CsvSource({
    "deserialization-failure-value-data, false",
    "deserialization-failure-dlq, false",
    "springDeserializerExceptionValue, false",
    "delayed-retry-first-processing-timestamp, false",
    "__connect.errors.stage, false",
    "dead-letter-ok, true",
    "delayed-retry-allowed, true",
    "retry_topic-owner, true",
    "deserialization-failure-contact, true"
  })
  void aRepublishedRecordLosesExactlyTheFrameworksHeaders(String name, boolean kept) {
    Header header = Header.of(name, "x");

    assertThat(Resend.prepare(record(header), "q", "id").headers().contains(header))
        .isEqualTo(kept);
  }

  @Test
  void theFrameworkThatWroteLastIsBelieved() {
    DeadLetter letter =
        read(
            Header.of("__streams.errors.topic", "first"),
            Header.of("__connect.errors.topic", "second"));

    assertThat(letter.origin().topic()).isEqualTo("second");
  }

  @Test
  void anUnknownFormatTellsNothing() {
    assertThat(read(Header.of("error", "boom"))).isEqualTo(new DeadLetter(null, null, false));
  }

  @Test
  void aRepublishedRecordKeepsOnlyTheUsersHeadersAndCountsItsRounds() {
    Header own = Header.of("x-original-url", "/pay");
    Payload dead =
        record(
            own,
            Header.of("x-original-topic", "orders"),
            Header.of("retry_topic-attempts", "4"),
            Header.of("kafka_dlt-original-consumer-group", "shop"),
            own);

    Payload twice =
        Resend.prepare(Resend.prepare(dead, "billing", "first"), "billing", "order 4/2");

    assertThat(twice.headers())
        .containsExactly(own, own, Header.of(Resend.HEADER, "2 billing order 4/2"));
    assertThat(Resend.of(twice)).contains(new Resend(2, "billing", "order 4/2"));
  }

  @Property(tries = 500, seed = "1")
  void anyBytesInAFrameworksHeadersCanBeRead(@ForAll("frameworkHeaders") List<Header> headers) {
    var record = new Payload(null, null, headers);

    Origin origin = DeadLetter.read(record).origin();

    if (origin != null) {
      assertThat(Origins.fromJson(Origins.toJson(origin))).isEqualTo(origin);
    }
    assertThat(Resend.prepare(record, "q", "id").headers()).hasSize(1);
  }

  @Provide
  Arbitrary<List<Header>> frameworkHeaders() {
    List<String> names =
        Arrays.stream(Format.values())
            .flatMap(format -> format.facts().keySet().stream())
            .sorted()
            .toList();
    Arbitrary<byte[]> values = Arbitraries.bytes().array(byte[].class).ofMaxSize(9).injectNull(0.1);
    return Combinators.combine(Arbitraries.of(names), values).as(Header::new).list().ofMaxSize(60);
  }

  private static DeadLetter read(Header... headers) {
    return DeadLetter.read(record(headers));
  }

  private static Payload record(Header... headers) {
    return new Payload(null, new byte[0], List.of(headers));
  }
}
