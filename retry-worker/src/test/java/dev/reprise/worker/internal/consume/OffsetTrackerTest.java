package dev.reprise.worker.internal.consume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.worker.internal.run.Delivery;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;

class OffsetTrackerTest {
  @Property(tries = 200, seed = "1")
  void marksPassThroughAnOwnerHoweverFarItHasRead(
      @ForAll @Size(max = 200) List<Mark> marks, @ForAll byte read) {
    Checkpoint first = trackerOf(marks).progress();
    var second = new OffsetTracker(Checkpoint.read(first.write()));
    for (long offset = first.offset(); offset < Math.min(read, marks.size()); offset++) {
      add(second, offset, second.markOf(offset));
    }

    Checkpoint last = Checkpoint.read(second.progress().write());

    var third = new OffsetTracker(last);
    for (int offset = 0; offset < marks.size(); offset++) {
      assertThat(offset < last.offset() ? Mark.FINISHED : third.markOf(offset))
          .isEqualTo(marks.get(offset));
    }
  }

  @Property(tries = 200, seed = "1")
  void anyMetadataCanBeRead(@ForAll String text) {
    assertThat(Checkpoint.read(new OffsetAndMetadata(7, text))).isEqualTo(Checkpoint.at(7));
    assertThat(Checkpoint.read(new OffsetAndMetadata(7, "reprise1 free 0 " + text)).offset())
        .isEqualTo(7);
  }

  @Test
  void aCrashRaisesSuspicionOnlyForWhatMayHaveStarted() {
    String before = "reprise1 owned 5 1o1f1l1d1D1s1S";

    Checkpoint after = Checkpoint.read(new OffsetAndMetadata(10, before)).afterCrash(20);

    assertThat(after.write().metadata()).isEqualTo("reprise1 free 5 1d1f1l1d1s1s1c3d");
  }

  @Test
  void aHandoverTakesBackTheMarksOfJobsThatDidNotStart() {
    OffsetTracker tracker = trackerOf(List.of(Mark.WATCHED, Mark.ALONE));

    tracker.withdraw();

    assertThat(tracker.handover().write().metadata()).isEqualTo("reprise1 free 0 1d1s");
  }

  @Test
  void aLentJobHoldsTheOffsetUntilItsTimeIsUp() {
    var tracker =
        new OffsetTracker(Checkpoint.read(new OffsetAndMetadata(0, "reprise1 free 1000 1l")));
    add(tracker, 0, tracker.markOf(0));

    tracker.sweep(1000);
    assertThat(tracker.progress().offset()).isZero();
    tracker.sweep(1001);
    assertThat(tracker.progress().offset()).isOne();
    assertThat(tracker.bytes()).isZero();
  }

  @Test
  void metadataNeverPassesTheBrokersLimit() {
    Checkpoint scattered =
        trackerOf(
                IntStream.range(0, 10_000)
                    .mapToObj(i -> i % 2 == 0 ? Mark.OPEN : Mark.FINISHED)
                    .toList())
            .progress();

    assertThat(scattered.fits()).isFalse();
    assertThat(scattered.write().metadata()).hasSizeLessThan(4096);
    assertThat(new OffsetTracker(Checkpoint.read(scattered.write())).markOf(9998))
        .isEqualTo(Mark.OPEN);
  }

  private static OffsetTracker trackerOf(List<Mark> marks) {
    var tracker = new OffsetTracker(Checkpoint.at(0));
    IntStream.range(0, marks.size()).forEach(offset -> add(tracker, offset, marks.get(offset)));
    return tracker;
  }

  private static void add(OffsetTracker tracker, long offset, Mark mark) {
    if (mark == Mark.FINISHED) {
      tracker.skip(offset);
    } else {
      tracker.add(new TrackedRecord(offset, "", 0, mark, new Delivery()));
    }
  }
}
