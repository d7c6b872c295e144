package dev.reprise.worker.internal.run;

import static dev.reprise.worker.StandIn.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.worker.TestJob;
import dev.reprise.worker.internal.invoke.Route;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlotPoolTest {
  private final List<JobType> types = IntStream.range(0, 11).mapToObj(SlotPoolTest::type).toList();
  private SlotPool.Gate gate = SlotPool.Gate.OPEN;
  private SlotPool pool;

  @ParameterizedTest
  @CsvSource({"100, 1, 100", "100, 2, 90", "100, 30, 90", "15, 2, 14", "2, 2, 1", "1, 2, 1"})
  void aTypeAloneGetsAllSlotsButTheReserve(int slots, int typeCount, int expected) {
    hanging(slots, typeCount);

    add(0, 200);

    assertThat(pool.runningCount()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 11})
  void everyTypeStartsThoughAllBeforeItHang(int typeCount) {
    hanging(100, typeCount);

    for (int type = 0; type < typeCount; type++) {
      add(type, 200);
      assertThat(running(type)).isNotEmpty();
    }

    assertThat(pool.runningCount()).isEqualTo(100);
  }

  @Test
  void aFreedSlotGoesToTheTypeWithTheFewestRunning() {
    hanging(100, 2);
    add(0, 200);
    add(1, 200);

    running(0).forEach(call -> pool.release(call, 0));

    assertThat(running(0)).hasSize(50);
    assertThat(running(1)).hasSize(50);
  }

  @Test
  void typesTakeTurnsAtASingleSlot() {
    hanging(1, 2);
    add(0, 5);
    add(1, 5);

    for (int turn = 0; turn < 10; turn++) {
      assertThat(running(turn % 2)).hasSize(1);
      pool.release(pool.running().getFirst(), 0);
    }
  }

  @Test
  void theGateHoldsBackAllOrAllButSuspects() {
    hanging(10, 1);
    gate = SlotPool.Gate.CLOSED;
    add(0, 3);
    pool.add(List.of(call(0, Task.Priority.ALONE)));
    assertThat(pool.running()).isEmpty();

    gate = SlotPool.Gate.SUSPECTS_ONLY;
    pool.add(List.of());

    assertThat(pool.running()).extracting(Call::priority).containsExactly(Task.Priority.ALONE);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 20})
  void runsEveryCallOnceAndNeverMoreThanItHasSlots(int slots) {
    var most = new AtomicInteger();
    var ended = new AtomicInteger();
    pool =
        new SlotPool(
            slots,
            3,
            Executors.newVirtualThreadPerTaskExecutor(),
            () -> gate,
            call -> {
              most.accumulateAndGet(pool.runningCount(), Math::max);
              ended.incrementAndGet();
              pool.release(call, 0);
            });

    new Random(slots).ints(500, 0, 3).forEach(type -> add(type, 4));

    eventually().until(() -> pool.waitingCount() == 0 && pool.runningCount() == 0);
    assertThat(ended).hasValue(2000);
    assertThat(most).hasValueBetween(1, slots);
  }

  private void hanging(int slots, int typeCount) {
    pool = new SlotPool(slots, typeCount, Runnable::run, () -> gate, _ -> {});
  }

  private void add(int type, int calls) {
    pool.add(Stream.generate(() -> call(type, Task.Priority.FAST)).limit(calls).toList());
  }

  private Call call(int type, Task.Priority priority) {
    return new Call(
        types.get(type), List.of(new Task(TestJob.of("t").build(), priority, new Delivery())));
  }

  private List<Call> running(int type) {
    return pool.running().stream().filter(call -> call.type.equals(types.get(type))).toList();
  }

  private static JobType type(int number) {
    return JobType.of("q", "t" + number, new Route.Single(_ -> null), new SimpleMeterRegistry());
  }
}
