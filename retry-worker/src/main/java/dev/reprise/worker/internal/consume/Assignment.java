package dev.reprise.worker.internal.consume;

import static java.util.Objects.requireNonNull;

import dev.reprise.worker.internal.link.PulseTracker;
import dev.reprise.worker.internal.run.Delivery;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The partitions that one consumer owns: taking them over, committing, and letting them go. */
final class Assignment implements ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A rebalance stops the whole queue, so it waits only this long before it lends jobs. */
  private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final PulseTracker pulses;
  private final Duration drainTimeout;
  private final Duration recommitInterval;
  private final Runnable onWithdrawal;
  private final Map<TopicPartition, OffsetTracker> trackers = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
  private final Set<TopicPartition> unclaimed = new HashSet<>();
  private final Map<TopicPartition, Map<Long, Delivery>> lent = new HashMap<>();
  private volatile boolean joined;
  private long repeatedAt = System.nanoTime();

  Assignment(
      KafkaConsumer<byte[], byte[]> consumer,
      PulseTracker pulses,
      Duration drainTimeout,
      Duration recommitInterval,
      Runnable onWithdrawal) {
    this.consumer = consumer;
    this.pulses = pulses;
    this.drainTimeout = drainTimeout;
    this.recommitInterval = recommitInterval;
    this.onWithdrawal = onWithdrawal;
  }

  boolean hasJoined() {
    return joined;
  }

  /** The tracker for records that start at this offset. */
  OffsetTracker trackerAt(TopicPartition partition, long offset) {
    if (requireNonNull(trackers.get(partition)).hasPassed(offset)) {
      trackers.put(partition, new OffsetTracker(Checkpoint.at(offset)));
      lent.remove(partition);
    }
    return requireNonNull(trackers.get(partition));
  }

  /** The delivery of a lent job. If it was this worker that lent it, that says when it is done. */
  Delivery deliveryOfLent(TopicPartition partition, long offset) {
    Delivery own = lent.getOrDefault(partition, Map.of()).get(offset);
    return own == null ? new Delivery() : own;
  }

  boolean isIdle() {
    return joined && trackers.values().stream().allMatch(OffsetTracker::isEmpty);
  }

  long bytes() {
    return trackers.values().stream().mapToLong(OffsetTracker::bytes).sum();
  }

  /** Pauses the partitions that are unclaimed or hold too much, and says whether any is. */
  boolean throttle(ByteBudget budget) {
    long allowance = budget.allowance(trackers.size(), bytes());
    Set<TopicPartition> full = new HashSet<>(unclaimed);
    trackers.forEach((partition, tracker) -> {
      if (tracker.bytes() > allowance) {
        full.add(partition);
      }
    });
    Set<TopicPartition> paused = consumer.paused();
    if (!full.equals(paused)) {
      consumer.resume(paused.stream().filter(partition -> !full.contains(partition)).toList());
      consumer.pause(full);
    }
    return !full.isEmpty();
  }

  void sweep() {
    long now = pulses.now();
    trackers.values().forEach(tracker -> tracker.sweep(now));
  }

  /** Commits what has changed. It waits for the answer only if a partition is unclaimed. */
  void commitSoon() {
    if (!unclaimed.isEmpty()) {
      commitNow();
      return;
    }
    // A topic that is deleted takes its commits along. Its successor may hold new jobs below this
    // consumer's position, and only a commit tells the schedulers that those were passed over.
    if (System.nanoTime() - repeatedAt > recommitInterval.toNanos()) {
      repeatedAt = System.nanoTime();
      List.copyOf(trackers.keySet()).forEach(this::followPosition);
      committed.clear();
    }
    Map<TopicPartition, OffsetAndMetadata> changes = changes();
    if (!changes.isEmpty()) {
      committed.putAll(changes);
      consumer.commitAsync(
          changes,
          (_, error) -> {
            if (error != null) {
              committed.clear();
            }
          });
    }
  }

  /**
   * Kafka moves a consumer back that is past the log's end, as it is when its topic was replaced.
   * The old offset would otherwise be committed until a record came, for jobs not yet written.
   */
  private void followPosition(TopicPartition partition) {
    try {
      trackerAt(partition, consumer.position(partition, Duration.ZERO));
    } catch (TimeoutException _) {
      // It has no position yet.
    }
  }

  /** Commits every partition, and says whether that worked. */
  boolean commitNow() {
    committed.clear();
    Map<TopicPartition, OffsetAndMetadata> all = changes();
    if (!commit(all)) {
      return false;
    }
    committed.putAll(all);
    unclaimed.clear();
    return true;
  }

  void releaseAll() {
    onPartitionsRevoked(List.copyOf(trackers.keySet()));
  }

  /** No job starts until a commit says that this worker owns its partition, so a crash shows. */
  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    joined = true;
    if (partitions.isEmpty()) {
      return;
    }
    var found = consumer.committed(Set.copyOf(partitions), PATIENCE);
    var ends = fromLeaders(() -> consumer.endOffsets(partitions, PATIENCE));
    var starts = fromLeaders(() -> consumer.beginningOffsets(partitions, PATIENCE));
    for (TopicPartition partition : partitions) {
      long end = ends.getOrDefault(partition, 0L);
      OffsetAndMetadata last = found.get(partition);
      Checkpoint start =
          last == null ? Checkpoint.at(starts.getOrDefault(partition, 0L)) : Checkpoint.read(last);
      trackers.put(partition, new OffsetTracker(start.owned() ? start.afterCrash(end) : start));
    }
    unclaimed.addAll(partitions);
    if (!commitNow()) {
      consumer.pause(partitions);
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    Map<TopicPartition, OffsetTracker> leaving = withdraw(partitions);
    long since = System.nanoTime();
    while (!mayHandOver(leaving.values(), System.nanoTime() - since)) {
      LockSupport.parkNanos(5_000_000);
    }
    Map<TopicPartition, OffsetAndMetadata> last = new HashMap<>();
    leaving.forEach((partition, tracker) -> {
      lent.put(partition, tracker.underWay());
      last.put(partition, tracker.handover().write());
    });
    commit(last);
  }

  /** Another worker may own these already, so nothing is committed. */
  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    withdraw(partitions);
  }

  /** A partition with no leader must not keep the others from being served. */
  private static Map<TopicPartition, Long> fromLeaders(
      Supplier<Map<TopicPartition, Long>> offsets) {
    try {
      return offsets.get();
    } catch (TimeoutException e) {
      return Map.of();
    }
  }

  private Map<TopicPartition, OffsetTracker> withdraw(Collection<TopicPartition> partitions) {
    Map<TopicPartition, OffsetTracker> leaving = new HashMap<>(trackers);
    leaving.keySet().retainAll(partitions);
    leaving.values().forEach(OffsetTracker::withdraw);
    trackers.keySet().removeAll(leaving.keySet());
    committed.keySet().removeAll(leaving.keySet());
    unclaimed.removeAll(leaving.keySet());
    onWithdrawal.run();
    return leaving;
  }

  private boolean mayHandOver(Collection<OffsetTracker> leaving, long waitedNanos) {
    boolean busy = leaving.stream().anyMatch(OffsetTracker::isBusy);
    leaving.forEach(tracker -> tracker.sweep(pulses.now()));
    return !busy
        || waitedNanos > drainTimeout.toNanos()
        || (waitedNanos > DRAIN_NANOS && leaving.stream().allMatch(l -> l.handover().fits()));
  }

  private Map<TopicPartition, OffsetAndMetadata> changes() {
    Map<TopicPartition, OffsetAndMetadata> changes = new HashMap<>();
    trackers.forEach((partition, tracker) -> changes.put(partition, tracker.progress().write()));
    changes.entrySet().removeAll(committed.entrySet());
    return changes;
  }

  private boolean commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    try {
      if (!offsets.isEmpty()) {
        consumer.commitSync(offsets, PATIENCE);
      }
      return true;
    } catch (RebalanceInProgressException | CommitFailedException | TimeoutException e) {
      LOG.debug("A commit met a rebalance or an outage", e);
      return false;
    }
  }
}
