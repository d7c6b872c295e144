package dev.reprise.scheduler.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.store.dispatch.QueueStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowTest {
  @Test
  void aTakeoverMakesRoomOnlyForAQueueWithARate() {
    var rated = full(new QueueStatus("rated", false, 300.0, null, null, List.of()));
    var free = full(new QueueStatus("free", false, null, null, null, List.of()));

    rated.widenForTakeover();
    free.widenForTakeover();

    assertThat(rated.room()).isEqualTo(3000);
    assertThat(free.room()).isZero();
  }

  private static Window full(QueueStatus status) {
    var window = new Window(status);
    window.claimed(window.room());
    return window;
  }
}
