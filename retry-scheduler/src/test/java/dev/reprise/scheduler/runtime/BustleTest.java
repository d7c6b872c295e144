package dev.reprise.scheduler.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BustleTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final Bustle bustle = new Bustle(Duration.ofSeconds(1));

  @Test
  void workEndsAQuietRestButNotTheUsualPause() throws Exception {
    await().until(bustle::isQuiet);
    var frequent = new Rest(bustle, Duration.ZERO, HOUR);
    var hourly = new Rest(bustle, HOUR, HOUR.multipliedBy(2));

    await().until(() -> frequent.thread.getState() == Thread.State.TIMED_WAITING);
    await()
        .until(() -> {
          bustle.stir();
          return frequent.task.isDone();
        });

    frequent.task.get(0, TimeUnit.SECONDS);
    assertThat(hourly.task).isNotDone();
    hourly.task.cancel(true);
  }

  private static final class Rest {
    final FutureTask<Void> task;
    final Thread thread;

    Rest(Bustle bustle, Duration pause, Duration quietPause) {
      task =
          new FutureTask<>(() -> {
            bustle.rest(pause, quietPause);
            return null;
          });
      thread = new Thread(task);
      thread.start();
    }
  }
}
