package dev.reprise.worker.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.wire.internal.Pulse;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Times are in minutes, so that the test's own pace does not count. */
class PulseTrackerTest {
  private final PulseTracker pulses = new PulseTracker();

  @Test
  void listsThatWereReadEarlierDoNotReplaceLaterOnes() {
    pulses.hear(List.of(pulse(10, 10, "cancelled"), pulse(11, 9)));

    assertThat(pulses.latest().cancelled()).containsExactly("cancelled");
  }

  @Test
  void aBacklogOfOldPulsesIsStaleAndEndsInAGap() {
    pulses.hear(List.of(pulse(60, 1)));
    pulses.hear(List.of(pulse(2, 2), pulse(3, 3)));
    assertThat(pulses.isStale()).isTrue();
    int before = pulses.gaps();

    pulses.hear(List.of(pulse(61, 61)));

    assertThat(pulses.gaps()).isEqualTo(before + 1);
  }

  @Test
  void aPulseOfTheOldReleaseCountsOnlyIfItIsNewAndNoOtherIs() {
    pulses.hear(List.of(pulse(10, 10, "cancelled"), pulse(9, null)));
    assertThat(pulses.latest().cancelled()).containsExactly("cancelled");

    pulses.hear(List.of(pulse(20, null)));

    assertThat(pulses.latest().readAt()).isNull();
    assertThat(pulses.isStale()).isFalse();
  }

  private static Pulse pulse(int now, Integer readAt, String... cancelled) {
    Long read = readAt == null ? null : readAt * 60_000L;
    return new Pulse(Instant.ofEpochSecond(now * 60L), read, Set.of(), Set.of(), Set.of(cancelled));
  }
}
