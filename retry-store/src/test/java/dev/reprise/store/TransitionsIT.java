package dev.reprise.store;

import static dev.reprise.store.TestStore.STORE;
import static dev.reprise.store.TestStore.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.store.dispatch.PulseQuery;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.queue.Lane;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.dao.OptimisticLockingFailureException;

/** Changes of state that race with each other. */
class TransitionsIT {
  private final Transitions transitions = STORE.transitions;
  private final Lane lane = STORE.newLane();

  private static Ending success(Progress job) {
    return Ending.finished(job, job.attempts() + 1, Ending.State.SUCCEEDED);
  }

  private void succeed(List<Progress> jobs) {
    STORE.write(_ -> transitions.end(jobs.stream().map(TransitionsIT::success).toList()));
  }

  private Progress dispatched() {
    STORE.accept(lane, 1, 0, null);
    return STORE.claim(lane, 1).getFirst();
  }

  private void assertStale(Runnable change) {
    assertThatThrownBy(() -> STORE.write(_ -> change.run()))
        .isInstanceOf(OptimisticLockingFailureException.class);
  }

  @Test
  void aChangeIsRefusedOutsideATransaction() {
    Progress job = dispatched();

    assertThatThrownBy(() -> transitions.end(List.of(success(job))))
        .hasMessageContaining("Database.write");
    assertThat(STORE.count(lane, "dispatched")).isOne();
  }

  @Test
  void ofRacingOutcomesForOneTurnExactlyOneIsRecorded() {
    for (int round = 0; round < 10; round++) {
      Progress job = dispatched();
      var winners = new AtomicInteger();
      race(
          4,
          thread -> {
            try {
              if (thread % 2 == 0) {
                succeed(List.of(job));
              } else {
                STORE.write(_ -> transitions.advance(List.of(job.next(1, 1L << 42, job.tier()))));
              }
              winners.incrementAndGet();
            } catch (OptimisticLockingFailureException _) {
              // Another thread has won.
            }
          });
      assertThat(winners).hasValue(1);
    }

    assertThat(STORE.count(lane, "succeeded") + STORE.count(lane, "waiting")).isEqualTo(10);
    assertThat(STORE.count(lane, "dispatched")).isZero();
  }

  @Test
  void attemptsThatAWorkerKeptAreNeverCountedBack() {
    Progress job = dispatched();
    Progress afterTwo = job.keptUntil(1).keptUntil(2);
    STORE.write(_ -> transitions.keep(List.of(afterTwo)));

    assertStale(() -> transitions.keep(List.of(job.keptUntil(1))));
    assertStale(() -> transitions.advance(List.of(job.returned(0))));
    STORE.write(_ -> transitions.advance(List.of(afterTwo.returned(0))));
    assertStale(() -> transitions.keep(List.of(afterTwo.keptUntil(3))));
    assertThat(STORE.claim(lane, 1)).singleElement().returns(2, Progress::attempts);
  }

  @Test
  void aCancelledDispatchIsInThePulseAndCannotBeRetriedOrSucceed() {
    Progress job = dispatched();
    PulseQuery pulse = STORE.bean(PulseQuery.class);
    String ticket = job.serial() + "." + job.turn();
    assertThat(pulse.read().cancelled()).doesNotContain(ticket);

    STORE.write(_ -> transitions.cancel(List.of(job.serial())));

    assertThat(pulse.read().cancelled()).contains(ticket);
    assertStale(() -> transitions.advance(List.of(job.next(1, 0, job.tier()))));
    assertStale(() -> transitions.end(List.of(success(job))));
    STORE.write(_ -> transitions.end(List.of(Ending.finished(job, 0, Ending.State.CANCELLED))));
    assertThat(pulse.read().cancelled()).doesNotContain(ticket);
  }

  @Test
  void aJobIsEitherClaimedOrEndedByARacingCancel() {
    List<Long> serials = STORE.accept(lane, 200, 0, null).stream().map(Progress::serial).toList();
    List<Progress> claimed = new CopyOnWriteArrayList<>();

    race(
        2,
        thread -> {
          for (int from = 0; from < 200; from += 10) {
            if (thread == 0) {
              claimed.addAll(STORE.claim(lane, 10));
            } else {
              List<Long> some = serials.subList(from, from + 10);
              STORE.write(_ -> transitions.cancel(some));
            }
          }
        });

    assertThat(STORE.count(lane, "dispatched")).isEqualTo(claimed.size());
    assertThat(STORE.count(lane, "cancelled")).isEqualTo(200 - claimed.size());
  }

  @Test
  void aLineMovesInOrderWhileJobsJoinItAndLeaveIt() {
    List<Long> joined = new CopyOnWriteArrayList<>();
    List<Long> ran = new CopyOnWriteArrayList<>();
    long giveUpAt = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);

    race(
        3,
        thread -> {
          while (thread == 0 && joined.size() < 100) {
            joined.add(STORE.accept(lane, 1, 0, "key").getFirst().serial());
          }
          while (thread > 0 && ran.size() < 100 && System.nanoTime() < giveUpAt) {
            List<Progress> head = STORE.claim(lane, 10);
            assertThat(head).hasSizeLessThan(2);
            head.forEach(job -> ran.add(job.serial()));
            succeed(head);
          }
        });

    assertThat(ran).isEqualTo(joined);
  }

  @Test
  void onlyTheEndOfALinesFirstJobLetsAnotherGo() {
    List<Long> line = STORE.accept(lane, 4, 0, "key").stream().map(Progress::serial).toList();

    STORE.write(_ -> transitions.cancel(List.of(line.get(1))));
    assertThat(STORE.count(lane, "blocked")).isEqualTo(2);
    STORE.write(_ -> transitions.cancel(List.of(line.get(0), line.get(2))));
    assertThat(STORE.claim(lane, 9)).extracting(Progress::serial).containsExactly(line.get(3));
  }

  @Test
  void anOpenTransactionInOneQueuesLinesDoesNotHoldUpAnothers() {
    Lane other = STORE.newLane();

    STORE.write(now -> {
      STORE.acceptWithin(now, lane, 1, 0, "key");
      var elsewhere =
          CompletableFuture.runAsync(() -> {
            STORE.accept(other, 1, 0, "key");
            succeed(STORE.claim(other, 1));
          });
      assertThat(elsewhere).succeedsWithin(20, TimeUnit.SECONDS);
    });

    assertThat(STORE.count(other, "succeeded")).isOne();
  }
}
