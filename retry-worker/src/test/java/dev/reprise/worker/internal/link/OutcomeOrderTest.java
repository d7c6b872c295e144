package dev.reprise.worker.internal.link;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OutcomeOrderTest {
  private final HeldFailures held = new HeldFailures();
  private final List<PendingOutcome> ready = new ArrayList<>();

  @Test
  void aFailureWaitsForTheRestOfItsSeriesOnlyIfThatComesSoon() {
    held.add(failure("soon", 1, 100L), 0, ready);
    held.add(failure("late", 1, 1000L), 0, ready);
    held.releaseOld(0, ready);
    assertThat(names(ready)).containsExactly("late 1");

    held.add(failure("soon", 2, null), 0, ready);

    assertThat(names(ready)).containsExactly("late 1", "soon 1", "soon 2");
  }

  @Test
  void noFailureIsHeldForHalfASecond() {
    held.add(failure("a", 1, 100L), 0, ready);
    held.add(failure("a", 2, 100L), Duration.ofMillis(300).toNanos(), ready);

    held.releaseOld(Duration.ofMillis(450).toNanos(), ready);

    assertThat(names(ready)).containsExactly("a 1", "a 2");
    assertThat(held.bytes()).isZero();
  }

  @Property(tries = 20, seed = "1")
  void aTicketsOutcomesArriveInOrderWhicheverRecordsFailOrAreTooLarge(@ForAll long seed) {
    var random = new Random(seed);
    List<PendingOutcome> all = new ArrayList<>();
    for (int attempt = 1; attempt <= 6; attempt++) {
      for (int job = 0; job < 100; job++) {
        all.add(failure("t" + job, attempt, attempt == 6 ? null : 0L));
      }
    }

    List<PendingOutcome> arrived = new ArrayList<>();
    for (List<PendingOutcome> unsent = all; !unsent.isEmpty(); ) {
      List<PendingOutcome> again = new ArrayList<>();
      List<PendingOutcome> later = new ArrayList<>();
      for (OutcomeRecord record : OutcomeRecord.pack(unsent, replyTo -> replyTo, later)) {
        assertThat(record.bytes()).isLessThanOrEqualTo(OutcomeRecord.MAX_BYTES);
        switch (random.nextInt(3)) {
          case 0 -> again.addAll(record.outcomes);
          case 1 -> again.addAll(record.smaller("outcomes"));
          default -> arrived.addAll(record.outcomes);
        }
      }
      again.addAll(later);
      unsent = again;
    }

    var byTicket =
        arrived.stream().map(PendingOutcome::outcome).collect(groupingBy(Outcome::ticket));
    assertThat(byTicket.values())
        .hasSize(100)
        .allSatisfy(series ->
            assertThat(series.stream().map(Outcome::attempt))
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 6).boxed().toList()));
  }

  private static List<String> names(List<PendingOutcome> outcomes) {
    return outcomes.stream()
        .map(one -> one.outcome().ticket() + " " + one.outcome().attempt())
        .toList();
  }

  private static PendingOutcome failure(String ticket, int attempt, Long retryAt) {
    Failure failure = Failure.named("error", "x".repeat(2000));
    var outcome =
        new Outcome(
            ticket, Outcome.Kind.FAILED, "w", 0L, 0L, failure, null, attempt, null, retryAt, 0);
    var terms = new Terms(ticket.hashCode() & 1, false, false, 0, null, 0);
    return new PendingOutcome(outcome, terms, () -> {}, Integer.MAX_VALUE);
  }
}
