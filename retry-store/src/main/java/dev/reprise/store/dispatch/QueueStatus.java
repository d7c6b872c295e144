package dev.reprise.store.dispatch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue's controls, and those of its lanes that have unfinished jobs or a tripped breaker.
 *
 * @param breaker null unless it is enabled
 */
public record QueueStatus(
    String name,
    boolean paused,
    @Nullable Double ratePerSecond,
    @Nullable Integer maxInFlight,
    Breaker.@Nullable Settings breaker,
    List<LaneStatus> lanes) {

  /**
   * One lane.
   *
   * @param unhandledSince when workers first said that they do not know the type; null if one does
   * @param firstDue of the waiting jobs, in milliseconds since the epoch
   */
  public record LaneStatus(
      int id,
      int dispatched,
      @Nullable Long unhandledSince,
      Breaker.State breaker,
      long breakerSince,
      @Nullable Long firstDue) {}

  /** Whether claims must be made one scheduler at a time. */
  public boolean isLimited() {
    return ratePerSecond != null
        || maxInFlight != null
        || lanes.stream().anyMatch(lane -> lane.breaker() != Breaker.State.CLOSED);
  }
}
