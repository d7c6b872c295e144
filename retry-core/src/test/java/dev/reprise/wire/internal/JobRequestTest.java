package dev.reprise.wire.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.Policies;
import dev.reprise.policy.internal.Moment;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobRequestTest {
  private static Payload record(String... namesAndValues) {
    List<Header> headers = new ArrayList<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      headers.add(Header.of(namesAndValues[i], namesAndValues[i + 1]));
    }
    return new Payload(null, null, headers);
  }

  @Provide
  Arbitrary<JobRequest> jobs() {
    return Combinators.combine(Policies.any(), Samples.failures(), Samples.payloads())
        .as((policy, failure, payload) ->
            new JobRequest(
                "billing",
                "charge",
                "order/42 é",
                "patient",
                policy.overrides(),
                failure,
                3,
                Moment.parse("notBefore", "90s"),
                List.of("eu", "big spender"),
                List.of("mail"),
                true,
                Samples.ORIGIN,
                payload));
  }

  @Property(seed = "1", tries = 300)
  void aJobReadsBackAsItWasWritten(@ForAll("jobs") JobRequest job) {
    assertThat(JobRequest.read(job.write())).isEqualTo(job);
  }

  @Property(seed = "2", tries = 100)
  void aDamagedRecordIsReadOrElseKeptWhole(@ForAll("jobs") JobRequest job, @ForAll long seed) {
    var damage = new Damage(seed);
    List<Header> intact = job.write().headers();
    for (int i = job.payload().headers().size(); i < intact.size(); i++) {
      Header header = intact.get(i);
      for (Header damaged :
          List.of(
              new Header(header.name(), null),
              new Header(header.name(), damage.to(header.value())),
              new Header(damage.to(header.name()), header.value()))) {
        List<Header> headers = new ArrayList<>(intact);
        headers.set(i, damaged);
        checkReadOrKept(new Payload(null, null, headers));
      }
    }
  }

  private static void checkReadOrKept(Payload record) {
    try {
      JobRequest read = JobRequest.read(record);
      assertThat(read.id() + read.tags() + read.failure()).doesNotContain("\0");
    } catch (InvalidFieldException e) {
      assertThat(e.header()).startsWith("reprise-");
      assertThat(e.getMessage()).doesNotContainPattern("\\p{Cntrl}");
      assertThat(JobRequest.salvage(record).payload()).isEqualTo(record);
    }
  }

  @Test
  void aRecordWithNoHeadersIsAJobThatFailedOnce() {
    assertThat(JobRequest.read(record()))
        .extracting(JobRequest::queue, JobRequest::type, JobRequest::attemptsMade, JobRequest::id)
        .containsExactly("default", "default", 1, null);
  }

  @Test
  void caseAndSpacesMakeNoDifferenceAndTheLastHeaderWins() {
    Payload typed =
        record("reprise-queue", "x", " Reprise-QUEUE ", " Billing\r\n", "REPRISE-TAGS", "a , b,");

    assertThat(JobRequest.read(typed))
        .isEqualTo(JobRequest.read(record("reprise-queue", "billing", "reprise-tags", "a,b")));
  }

  @ParameterizedTest
  @CsvSource({
    "reprise-max-retries, 3, max-attempts",
    "reprise-queue, a.b, a-z A-Z 0-9",
    "reprise-id, '', 1 to 255 bytes",
    "reprise-attempts-made, -1, whole number",
    "reprise-not-before, tomorrow, not a duration",
    "reprise-ordered, maybe, true or false",
    "reprise-origin, orders, must be JSON"
  })
  void aBadHeaderIsNamedWithItsMend(String name, String value, String mend) {
    assertThatThrownBy(() -> JobRequest.read(record(name, value)))
        .isInstanceOfSatisfying(
            InvalidFieldException.class, e -> assertThat(e.header()).isEqualTo(name))
        .hasMessageContaining(mend);
  }

  @Test
  void aRefusedRecordKeepsTheNamesThatAreValid() {
    assertThat(JobRequest.salvage(record("reprise-queue", "billing", "reprise-type", "a b")))
        .extracting(JobRequest::queue, JobRequest::type)
        .containsExactly("billing", "default");
  }
}
