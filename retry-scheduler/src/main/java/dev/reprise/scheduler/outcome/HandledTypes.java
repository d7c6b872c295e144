package dev.reprise.scheduler.outcome;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.scheduler.dispatch.QueueWindow;
import dev.reprise.scheduler.dispatch.QueueWindows;
import dev.reprise.store.queue.Lane;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.internal.HandlerList;
import dev.reprise.wire.internal.Names;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Records which types workers can run, and holds those that none can. While some worker knows a
 * type, as in a deploy, its jobs flow.
 */
@Component
final class HandledTypes {
  private static final Logger LOG = LoggerFactory.getLogger(HandledTypes.class);

  private final Lanes lanes;
  private final QueueWindows windows;
  private final Cache<Lane, Boolean> justRun =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(5)).build();
  private final Cache<Lane, Boolean> recorded =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  HandledTypes(Lanes lanes, QueueWindows windows) {
    this.lanes = lanes;
    this.windows = windows;
  }

  void note(Set<Lane> handled, Set<Lane> refused) {
    for (Lane lane : handled) {
      justRun.put(lane, true);
      QueueWindow queue = windows.of(lane.queue());
      if (recorded.getIfPresent(lane) == null
          || (queue != null && queue.type(lane.id()).isUnhandled())) {
        lanes.setServed(lane);
        recorded.put(lane, true);
      }
    }
    refused.stream()
        .filter(lane -> justRun.getIfPresent(lane) == null)
        .forEach(lanes::setUnhandled);
  }

  void note(HandlerList handlers) {
    try {
      lanes.serve(
          Names.queue(handlers.queue()), handlers.types().stream().map(Names::type).toList());
    } catch (InvalidFieldException e) {
      LOG.warn("Skipped a worker's list of handlers: {}", e.getMessage());
    }
  }
}
