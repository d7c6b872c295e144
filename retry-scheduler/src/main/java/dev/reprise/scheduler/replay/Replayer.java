package dev.reprise.scheduler.replay;

import dev.reprise.scheduler.dispatch.Dispatcher;
import dev.reprise.scheduler.dispatch.QueueWindow;
import dev.reprise.scheduler.dispatch.QueueWindows;
import dev.reprise.store.replay.ReplaySteps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Steps the active bulk replays. */
@Component
public final class Replayer {
  private static final Logger LOG = LoggerFactory.getLogger(Replayer.class);
  private static final Duration BETWEEN_STEPS = Duration.ofMillis(50);

  private static final Duration WITH_NO_REPLAY = Duration.ofMillis(500);

  private final ReplaySteps steps;
  private final Dispatcher dispatcher;
  private final QueueWindows windows;
  private final Counter selfPauses;

  Replayer(ReplaySteps steps, Dispatcher dispatcher, QueueWindows windows, MeterRegistry meters) {
    this.windows = windows;
    selfPauses =
        Counter.builder("reprise.replay.auto.pauses")
            .description("Bulk replays that paused themselves")
            .register(meters);
    this.dispatcher = dispatcher;
    this.steps = steps;
  }

  private int slotsOf(String queue) {
    QueueWindow window = windows.of(queue);
    return window == null ? 0 : window.slots();
  }

  public Duration stepAll() {
    // Shuffled, so that a replay whose step fails cannot keep the others from theirs.
    List<Long> active = new ArrayList<>(steps.active());
    Collections.shuffle(active);
    if (active.isEmpty()) {
      return WITH_NO_REPLAY;
    }
    for (long id : active) {
      ReplaySteps.Step step = steps.step(id, this::slotsOf);
      if (step == ReplaySteps.Step.REPLAYED_JOBS) {
        dispatcher.callClaimer();
      } else if (step == ReplaySteps.Step.PAUSED_ITSELF) {
        selfPauses.increment();
        LOG.warn("Replay {} paused itself, because most of its jobs are failing again", id);
      }
    }
    return BETWEEN_STEPS;
  }
}
