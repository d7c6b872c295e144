package dev.reprise.worker.internal.link;

import dev.reprise.wire.internal.Pulse;
import dev.reprise.wire.internal.ServiceClock;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** What the pulses have said: the service's time, and which jobs must not start. */
public final class PulseTracker {
  private static final Pulse NONE = new Pulse(Instant.EPOCH, null, Set.of(), Set.of(), Set.of());

  private final ServiceClock clock = new ServiceClock();
  private volatile Pulse latest = NONE;
  private volatile boolean heard;
  private volatile int gaps;
  private volatile int changes;

  /** The service's time in milliseconds. Until the first pulse it is -1, so that nothing is due. */
  public long now() {
    return heard ? clock.millis() : -1;
  }

  /** The wait until this time on the service's clock. */
  public long nanosUntil(long millis) {
    return 1000 * (1000 * millis - clock.micros());
  }

  /** The pulse whose lists count. They are empty until the first one. */
  public Pulse latest() {
    return latest;
  }

  /** Whether the lists are too old to start a job on. Those that give no age never are. */
  public boolean isStale() {
    Long readAt = latest.readAt();
    return readAt != null && isOld(readAt);
  }

  /** Counts the times that pulses have come after a silence. It rises before they take effect. */
  public int gaps() {
    return gaps;
  }

  /** Counts the times that a list has changed. */
  public int changes() {
    return changes;
  }

  /** Takes the pulses of one poll. All set the clock first, so that old ones are seen to be old. */
  synchronized void hear(List<Pulse> pulses) {
    pulses.forEach(pulse -> clock.observe(pulse.now()));
    for (Pulse pulse : pulses) {
      if (supersedes(pulse)) {
        adopt(pulse);
      }
    }
  }

  private boolean supersedes(Pulse pulse) {
    Long before = latest.readAt();
    if (before == null) {
      return true;
    }
    if (pulse.readAt() == null) {
      // A scheduler of release 0.1 knows of no cancels, so it counts only once no other speaks.
      return isStale() && !isOld(pulse.now().toEpochMilli());
    }
    // Lists from the future were read before the database's clock was set back.
    return pulse.readAt() >= before || before > clock.millis() + Pulse.FRESH_MILLIS;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only under the lock of hear.
  private void adopt(Pulse pulse) {
    Pulse before = latest;
    if (isStale() || (!heard && pulse.readAt() != null)) {
      gaps++;
    }
    latest = pulse;
    heard = true;
    if (!pulse.cancelled().equals(before.cancelled())
        || !pulse.paused().equals(before.paused())
        || !pulse.limited().equals(before.limited())) {
      changes++;
    }
  }

  private boolean isOld(long millis) {
    return clock.millis() - millis > Pulse.FRESH_MILLIS;
  }
}
