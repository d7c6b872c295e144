package dev.reprise.worker.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.client.FailedJob;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.wire.Origin;
import dev.reprise.worker.Batch;
import dev.reprise.worker.JobFailure;
import dev.reprise.worker.RetryHandler;
import dev.reprise.worker.listener.DurableRetry;
import dev.reprise.worker.testkit.KitJob.State;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryKitTest {
  private static final RetryPolicy STEPS =
      RetryPolicy.builder().backoff(Backoff.parse("steps(2x10s, 1m)")).ignore("gone").build();

  record Charge(int cents) {}

  static class Charges {
    final List<Integer> batches = new ArrayList<>();
    boolean down = true;

    @RetryHandler("charge")
    String charge(Charge charge) throws IOException {
      if (down) {
        throw new IOException("refused");
      }
      return "paid " + charge.cents();
    }

    @RetryHandler(value = "store", batchSize = "${size}")
    void store(Batch<String> rows) {
      batches.add(rows.size());
      rows.items().stream()
          .filter(row -> row.value().equals("gone"))
          .forEach(row -> row.fail(JobFailure.named("gone", null)));
    }

    @DurableRetry(policy = "steps", maxAttempts = "${size}")
    void listen() {}
  }

  private final Charges charges = new Charges();
  private final RetryKit kit =
      new RetryKit().property("size", "2").handlersOf(charges).queuePolicy("billing", STEPS);

  private static FailedJob charge() {
    return FailedJob.of("billing", "charge", "{\"cents\": 5}");
  }

  @Test
  void nothingRunsBeforeItIsDue() {
    KitJob job = kit.submit(charge());

    kit.advance(Duration.ofMillis(9999));
    assertThat(job.runs()).isEmpty();
    kit.advance(Duration.ofMillis(1));

    assertThat(job.attempts()).isEqualTo(2);
    assertThat(job.nextAttemptAt()).contains(kit.clock().instant().plusSeconds(10));
  }

  @Test
  void aDeadJobGetsAFreshAllowanceAndThenStartsItsFollowOn() {
    List<String> mailed = new ArrayList<>();
    kit.handler("mail", attempt -> mailed.add(new String(attempt.value(), UTF_8)));
    KitJob job = kit.submit(charge().then("mail"));

    kit.runToEnd();
    assertThat(job.reason()).contains(DeathReason.EXHAUSTED);
    assertThat(job.waits()).containsExactly(ofSeconds(10), ofSeconds(10), ofMinutes(1));

    kit.replay(job);
    kit.advance(Duration.ZERO);
    charges.down = false;
    kit.runToEnd();

    assertThat(job.attempts()).isEqualTo(6);
    assertThat(job.followOn().orElseThrow().state()).isEqualTo(State.SUCCEEDED);
    assertThat(mailed).containsExactly("paid 5");
  }

  @Test
  void aFollowOnJobKeepsTheOrigin() {
    List<Origin> seen = new ArrayList<>();
    kit.handler("first", _ -> null)
        .handler("second", attempt -> attempt.origin().map(seen::add).isPresent());
    var origin = new Origin("orders", 3, 1042L, null, null);
    kit.submit(FailedJob.of("billing", "first", "").origin(origin).then("second"));

    kit.runToEnd();

    assertThat(seen).containsExactly(origin);
  }

  @Test
  void jobsThatAreDueTogetherShareBatches() {
    List<KitJob> jobs =
        Stream.of("a", "gone", "b")
            .map(v -> kit.submit(FailedJob.of("billing", "store", v)))
            .toList();

    kit.runToEnd();

    assertThat(charges.batches).containsExactly(2, 1);
    assertThat(jobs)
        .map(KitJob::state)
        .containsExactly(State.SUCCEEDED, State.IGNORED, State.SUCCEEDED);
  }

  @Test
  void aFutureThatNeverCompletesTimesOut() {
    kit.handler("hang", attempt -> new CompletableFuture<>());
    RetryPolicy brief = RetryPolicy.builder().maxAttempts(2).timeout(Duration.ofMillis(1)).build();
    KitJob job = kit.submit(FailedJob.of("billing", "hang", "").policy(brief));

    kit.runToEnd();

    assertThat(job.runs()).map(run -> run.failure().name()).containsExactly("timeout");
  }

  @Test
  void anIdNamesOneJob() {
    KitJob first = kit.submit(charge().id("a"));

    assertThat(kit.submit(charge().id("a"))).isSameAs(first);
    assertThat(kit.submit(charge().id("a").key("other")).reason())
        .contains(DeathReason.ID_CONFLICT);
  }

  @Test
  void aTypeWithNoHandlerIsReported() {
    kit.submit(FailedJob.of("billing", "typo", ""));

    assertThatThrownBy(kit::runToEnd).hasMessage("No handler takes the type typo in queue billing");
  }

  @Test
  void readsAListenersPolicy() {
    assertThat(kit.namedPolicy("steps", STEPS).policyOf(Charges.class, "listen"))
        .isEqualTo(STEPS.toBuilder().maxAttempts(2).build());
  }
}
