package dev.reprise.store;

import static dev.reprise.store.TestStore.STORE;
import static dev.reprise.store.TestStore.race;
import static dev.reprise.store.TestStore.share;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.store.job.Progress;
import dev.reprise.store.queue.Lane;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClaimsIT {
  @Test
  void racingSchedulersClaimEachJobOnce() {
    Lane lane = STORE.newLane();
    List<Progress> stored = STORE.accept(lane, 500, 0, null);
    List<Long> claimed = new CopyOnWriteArrayList<>();

    race(
        4,
        _ -> {
          List<Progress> some;
          do {
            some = STORE.claim(lane, 17);
            some.forEach(job -> claimed.add(job.serial()));
          } while (!some.isEmpty());
        });

    assertThat(claimed)
        .containsExactlyInAnyOrderElementsOf(stored.stream().map(Progress::serial).toList());
  }

  @Test
  void bytesAreBoundedForEachLaneAndForAllTogether() {
    List<Lane> lanes = Stream.generate(STORE::newLane).limit(10).toList();
    lanes.forEach(lane -> STORE.accept(lane, 10, 1000, null));

    List<Progress> claimed =
        STORE.claim(lanes.stream().map(lane -> share(lane, 10, 3000)).toList(), 8000);

    assertThat(claimed).hasSize(8);
    assertThat(lanes.stream().map(lane -> STORE.count(lane, "dispatched")))
        .containsExactly(3L, 3L, 2L, 0L, 0L, 0L, 0L, 0L, 0L, 0L);
  }

  @Test
  void aJobThatIsLargerThanTheBoundGoesAlone() {
    Lane lane = STORE.newLane();
    STORE.accept(lane, 2, 1000, null);

    assertThat(STORE.claim(List.of(share(lane, 10, 1)), 1)).hasSize(1);
  }
}
