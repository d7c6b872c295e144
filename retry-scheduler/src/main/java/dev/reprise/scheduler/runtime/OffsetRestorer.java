package dev.reprise.scheduler.runtime;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.store.accept.StoredOffsets;
import dev.reprise.store.accept.StoredOffsets.StoredOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a consumer where Postgres says that it stood. Each offset is saved there, as a bookmark,
 * before it is committed to Kafka. So a commit that is ahead of its bookmark shows that the
 * database has gone back in time, and a bookmark without a commit that Kafka has forgotten the
 * group. A bookmark names its topic's id, and counts for no other topic of that name.
 */
final class OffsetRestorer {
  /** Tells a scheduler's commits from offsets that an operator has set, which are obeyed. */
  private static final String SIGNATURE = "bookmarked:";

  private static final Logger LOG = LoggerFactory.getLogger(OffsetRestorer.class);

  private final String feed;
  private final StoredOffsets storedOffsets;
  private final TopicIds topicIds;
  private @Nullable String incarnation;
  private boolean broken;

  OffsetRestorer(String feed, StoredOffsets storedOffsets, TopicIds topicIds) {
    this.feed = feed;
    this.storedOffsets = storedOffsets;
    this.topicIds = topicIds;
  }

  /** Without the leader's epoch: one from a deleted topic makes a consumer distrust the new one. */
  OffsetAndMetadata signed(TopicPartition partition, long offset) {
    return new OffsetAndMetadata(offset, signature(partition.topic()));
  }

  /** Schedulers of release 0.1 read an adopted topic from its start unless they find 0 here. */
  private String signature(String topic) {
    return SIGNATURE + (topicIds.isAdopted(topic) ? 0 : topicIds.of(topic));
  }

  /** Call before {@link #restore}. If this throws, the consumer must be replaced. */
  void identifyTopics(Collection<TopicPartition> partitions) {
    topicIds.add(partitions.stream().map(TopicPartition::topic).collect(toSet()));
  }

  /** Throws if a topic was made anew under this consumer. The next one starts at its beginning. */
  void checkSameTopics() {
    topicIds.checkSame();
  }

  /**
   * Positions newly assigned partitions, and gives the offsets of those that Kafka has none for.
   */
  Map<TopicPartition, Long> restore(BoundedConsumer consumer, Set<TopicPartition> partitions) {
    if (incarnation == null) {
      incarnation = storedOffsets.incarnation();
    }
    Map<TopicPartition, StoredOffset> stored =
        storedOffsets.read(feed).stream()
            .collect(toMap(mark -> new TopicPartition(mark.topic(), mark.partition()), m -> m));
    Map<TopicPartition, OffsetAndMetadata> commits = consumer.committed(partitions);
    Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
    Map<TopicPartition, Long> forgotten = new HashMap<>();
    for (TopicPartition partition : partitions) {
      OffsetAndMetadata commit = commits.get(partition);
      long start = startOf(consumer, partition, commit, stored.get(partition));
      consumer.seek(partition, start);
      starts.put(partition, signed(partition, start));
      if (commit == null && start > 0) {
        LOG.info("Kafka has no offset for {}; going on from {}, as stored", partition, start);
        forgotten.put(partition, start);
      }
    }
    // From now on each bookmark has its topic's id, even if no record ever comes.
    save(starts);
    return forgotten;
  }

  /** An offset below the log's start stands for that start. */
  private long startOf(
      BoundedConsumer consumer,
      TopicPartition partition,
      @Nullable OffsetAndMetadata commit,
      @Nullable StoredOffset bookmark) {
    if (commit != null && !commit.metadata().startsWith(SIGNATURE)) {
      return commit.offset();
    }
    long next = 0;
    if (bookmark != null && isOfThisTopic(bookmark, consumer, partition, commit)) {
      next = bookmark.nextOffset();
    }
    if (commit == null) {
      return next;
    }
    if (next < commit.offset()) {
      LOG.warn(
          "Postgres may lack offsets {} to {} of {}; reading those that Kafka still holds",
          next,
          commit.offset() - 1,
          partition);
    }
    return Math.min(next, commit.offset());
  }

  /** A bookmark without an id is judged by its commit, or else by whether the log reaches it. */
  private boolean isOfThisTopic(
      StoredOffset bookmark,
      BoundedConsumer consumer,
      TopicPartition partition,
      @Nullable OffsetAndMetadata commit) {
    if (bookmark.topicId() != null) {
      return bookmark.topicId() == topicIds.of(partition.topic());
    }
    if (commit != null) {
      return commit.metadata().equals(signature(partition.topic()));
    }
    return bookmark.nextOffset()
        <= consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
  }

  void save(Map<TopicPartition, OffsetAndMetadata> offsets) {
    List<StoredOffset> marks = new ArrayList<>();
    offsets.forEach((partition, next) -> {
      String topic = partition.topic();
      marks.add(new StoredOffset(topic, topicIds.of(topic), partition.partition(), next.offset()));
    });
    if (incarnation != null && !storedOffsets.save(feed, incarnation, marks)) {
      broken = true;
    }
  }

  /** Throws if Postgres may have lost what this consumer stored. The next one goes back. */
  void checkUnbroken() {
    if (broken) {
      throw new IllegalStateException("Postgres has restarted, failed over or been restored");
    }
  }

  /** Call between one consumer and the next. */
  void reset() {
    incarnation = null;
    broken = false;
    topicIds.clear();
  }
}
