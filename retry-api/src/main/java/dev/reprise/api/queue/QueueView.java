package dev.reprise.api.queue;

import dev.reprise.store.control.Controls;
import dev.reprise.store.control.Counts;
import dev.reprise.store.control.QueueReports;
import dev.reprise.wire.internal.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue's controls, and how its jobs stand.
 *
 * @param policy the name of its jobs' default policy
 * @param workers the members of its consumer group
 * @param held why some of its waiting jobs would not run when due
 * @param latenessMs how long its most overdue job has been due
 */
public record QueueView(
    String name,
    boolean paused,
    @Nullable String policy,
    @Nullable Double ratePerSecond,
    @Nullable Integer maxInFlight,
    Controls.Breaker breaker,
    int workers,
    @Nullable String held,
    long latenessMs,
    Counts counts,
    List<TypeView> types) {
  private static final List<String> HOLDS_BY_WEIGHT =
      List.of("paused", "no-worker", "breaker-open", "limited");

  /**
   * The queue's jobs of one type.
   *
   * @param breaker {@code closed}, {@code open} or {@code ramping}; null while it is off
   */
  public record TypeView(
      String type,
      Counts counts,
      @Nullable String held,
      @Nullable String breaker,
      long latenessMs) {}

  Controls controls() {
    return new Controls(paused, policy, ratePerSecond, maxInFlight, breaker);
  }

  static QueueView of(QueueReports.Report queue, List<QueueReports.LaneReport> lanes, Instant now) {
    Controls controls = queue.controls();
    List<TypeView> types =
        lanes.stream()
            .filter(
                lane -> !(lane.type().equals(Names.DEFAULT) && lane.counts().equals(Counts.NONE)))
            .map(lane -> type(lane, controls, now))
            .toList();
    return new QueueView(
        queue.name(),
        controls.paused(),
        controls.policy(),
        controls.ratePerSecond(),
        controls.maxInFlight(),
        controls.breaker(),
        queue.workers(),
        types.stream()
            .map(TypeView::held)
            .filter(Objects::nonNull)
            .min(Comparator.comparingInt(HOLDS_BY_WEIGHT::indexOf))
            .orElse(null),
        types.stream().mapToLong(TypeView::latenessMs).max().orElse(0),
        types.stream().map(TypeView::counts).reduce(Counts.NONE, Counts::plus),
        types);
  }

  private static TypeView type(QueueReports.LaneReport lane, Controls controls, Instant now) {
    Instant due = lane.firstDueAt();
    return new TypeView(
        lane.type(),
        lane.counts(),
        lane.counts().waiting() > 0 ? lane.hold() : null,
        controls.breaker().enabled() ? lane.breaker() : null,
        due == null ? 0 : Math.max(0, Duration.between(due, now).toMillis()));
  }
}
