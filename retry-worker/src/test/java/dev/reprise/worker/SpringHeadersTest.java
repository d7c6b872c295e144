package dev.reprise.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.internal.deadletter.DeadLetter;
import dev.reprise.internal.deadletter.Resend;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.kafka.support.JsonKafkaHeaderMapper;
import org.springframework.messaging.MessageHeaders;

/** Headers as Spring's own mapper writes them, with and without {@code encodeStrings}. */
class SpringHeadersTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theySteerAJobAndTheUsersOwnKeepTheirBytes(boolean encodeStrings) {
    UUID id = UUID.randomUUID();
    Payload record =
        write(
            encodeStrings,
            Map.of(
                "reprise-id",
                id,
                "reprise-type",
                "charge",
                "reprise-timeout",
                Duration.ofSeconds(10),
                "reprise-max-attempts",
                7,
                "reprise-tags",
                List.of("eu", "card"),
                "reprise-error-message",
                "card \"7\" was\ndeclined",
                "reprise-origin",
                "{\"topic\": \"orders\"}",
                "customer",
                id));

    JobRequest job = JobRequest.read(record);

    assertThat(List.of(job.id(), job.type())).containsExactly(id.toString(), "charge");
    assertThat(RetryPolicy.parse(job.policy()).timeout()).hasSeconds(10);
    assertThat(RetryPolicy.parse(job.policy()).maxAttempts()).hasValue(7);
    assertThat(job.tags()).containsExactly("eu", "card");
    assertThat(job.failure().message()).isEqualTo("card \"7\" was\ndeclined");
    assertThat(job.origin().topic()).isEqualTo("orders");
    assertThat(job.payload().headers()).contains(Header.of("customer", "\"" + id + "\""));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHandlerReadsTheirText(boolean encodeStrings) {
    UUID id = UUID.randomUUID();
    TestJob job = TestJob.of("charge");
    write(encodeStrings, Map.of("customer", id, "tenant", "north"))
        .headers()
        .forEach(header -> job.header(header.name(), header.text()));

    assertThat(job.attempt().header("customer")).contains(id.toString());
    assertThat(job.attempt().header("tenant")).contains("north");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeadLetterThatPassedThroughTheMapperIsRead(boolean encodeStrings) {
    Payload record =
        write(
            encodeStrings,
            Map.of(
                "x-original-topic", "orders",
                "x-exception-fqcn", "com.shop.Declined",
                "__reprise.resent", "2 billing o/1"));

    assertThat(DeadLetter.read(record).origin().topic()).isEqualTo("orders");
    assertThat(DeadLetter.read(record).failure().name()).isEqualTo("com.shop.Declined");
    assertThat(Resend.of(record)).contains(new Resend(2, "billing", "o/1"));
  }

  private static Payload write(boolean encodeStrings, Map<String, Object> values) {
    var mapper = new JsonKafkaHeaderMapper();
    mapper.setEncodeStrings(encodeStrings);
    var written = new RecordHeaders();
    mapper.fromHeaders(new MessageHeaders(values), written);
    return new Payload(
        null, null, Stream.of(written.toArray()).map(h -> new Header(h.key(), h.value())).toList());
  }
}
