package dev.reprise.worker.run;

import static dev.reprise.worker.StandIn.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.wire.Dispatch;
import dev.reprise.wire.Payload;
import dev.reprise.worker.Route;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No tick runs here, so a due time that no hand watches leaves its jobs waiting for ever. */
class CrewTest {
  private static final Lane LANE =
      Lane.of("q", "t", new Route.Single(attempt -> null), new SimpleMeterRegistry());

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 20})
  void runsEveryJobOnceWithinItsSlotsInWhateverOrderDueTimesArrive(int slots) throws Exception {
    var random = new Random(slots);
    try (var shift = new Shift(slots, Integer.MAX_VALUE)) {
      List<Call> calls = new ArrayList<>();
      for (int job = 0; job < 2000; job++) {
        calls.add(shift.dueIn(random.nextInt(30)));
        if (random.nextInt(10) == 0) {
          Thread.sleep(1);
        }
      }

      eventually().until(() -> shift.started.size() >= calls.size() && shift.crew.isEmpty());
      assertThat(shift.started).hasSameSizeAs(calls).doesNotHaveDuplicates();
      assertThat(shift.mostAtOnce).hasValueBetween(1, slots);
    }
  }

  @Test
  void handlersThatBlockHoldUpNoJobThatFallsDueAfterThem() {
    try (var shift = new Shift(10, 0)) {
      for (int job = 0; job < 10; job++) {
        shift.dueIn(10 + 3 * job);
      }

      eventually().until(() -> shift.started.size() == 10);
      assertThat(shift.crew.runningCount()).isEqualTo(10);
    }
  }

  @Test
  void aHandOnWatchEndsWhenTheCrewIsDismissed() {
    var shift = new Shift(1, 0);
    shift.dueIn(3_600_000);
    assertThat(shift.threads).hasSize(1);

    shift.close();

    eventually().until(() -> shift.threads.stream().noneMatch(Thread::isAlive));
    assertThat(shift.started).isEmpty();
  }

  /** A crew whose handlers each need a permit to return. */
  private static final class Shift implements Hand.Duties, AutoCloseable {
    final Queue<Call> started = new ConcurrentLinkedQueue<>();
    final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    final AtomicInteger mostAtOnce = new AtomicInteger();
    final Crew crew;

    private final long origin = System.nanoTime();
    private final NavigableMap<Long, List<Call>> early = new TreeMap<>();
    private final AtomicInteger atOnce = new AtomicInteger();
    private final Semaphore permits;

    Shift(int slots, int permitted) {
      permits = new Semaphore(permitted);
      crew = new Crew(slots, this::thread, () -> false, this);
    }

    synchronized Call dueIn(long millis) {
      long dueAt = now() + millis;
      var payload = new Payload(null, null, List.of());
      var job =
          new Dispatch("", "q", "id", "t", 1, null, dueAt, 1000, null, null, false, payload, null);
      var call = new Call(LANE, List.of(new Task(job, Task.Line.FAST, new Receipt())));
      early.computeIfAbsent(dueAt, time -> new ArrayList<>()).add(call);
      passOnDue();
      return call;
    }

    @Override
    public synchronized void passOnDue() {
      long now = now();
      var due = early.headMap(now, true);
      due.values().forEach(crew::add);
      due.clear();
      long first = after(now);
      crew.expect(first, after(first));
    }

    @Override
    public long nanosUntil(long dueAt) {
      return origin + dueAt * 1_000_000 - System.nanoTime();
    }

    @Override
    public void run(Call call) {
      mostAtOnce.accumulateAndGet(atOnce.incrementAndGet(), Math::max);
      started.add(call);
      permits.acquireUninterruptibly();
      atOnce.decrementAndGet();
      crew.release(call, true);
    }

    @Override
    public void close() {
      crew.dismiss();
      permits.release(crew.runningCount());
    }

    private long now() {
      return (System.nanoTime() - origin) / 1_000_000;
    }

    private long after(long time) {
      return Objects.requireNonNullElse(early.higherKey(time), Hand.NEVER);
    }

    private Thread thread(Runnable hand) {
      var thread = new Thread(hand);
      thread.setDaemon(true);
      threads.add(thread);
      return thread;
    }
  }
}
