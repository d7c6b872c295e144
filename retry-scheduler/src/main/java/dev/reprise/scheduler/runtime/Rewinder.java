package dev.reprise.scheduler.runtime;

import static java.util.stream.Collectors.toMap;

import dev.reprise.store.accept.Bookmarks;
import dev.reprise.store.accept.Bookmarks.Bookmark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a feed from skipping records that Postgres has lost. Each offset is saved there before it
 * is committed to Kafka, so a commit that is ahead of its bookmark shows that the database has gone
 * back in time. Each commit also names its topic's identity, so that an offset from a deleted topic
 * is never applied to a new one of the same name.
 */
final class Rewinder {
  /** Tells a scheduler's commits from offsets that an operator has set, which are obeyed. */
  private static final String SIGNATURE = "bookmarked:";

  private static final Logger LOG = LoggerFactory.getLogger(Rewinder.class);

  private final String feed;
  private final Bookmarks bookmarks;
  private final TopicCatalog catalog;
  private final Map<String, Long> identities = new HashMap<>();
  private @Nullable String incarnation;
  private boolean broken;

  Rewinder(String feed, Bookmarks bookmarks, TopicCatalog catalog) {
    this.catalog = catalog;
    this.feed = feed;
    this.bookmarks = bookmarks;
  }

  /** Without the leader's epoch: one from a deleted topic makes a consumer distrust the new one. */
  OffsetAndMetadata signed(TopicPartition partition, OffsetAndMetadata offset) {
    return new OffsetAndMetadata(offset.offset(), signature(partition));
  }

  /** Throws if a topic was made anew under this consumer. The next one starts at its beginning. */
  void checkSameTopics() {
    identities.forEach((topic, identity) -> {
      long present = catalog.identity(topic);
      if (present != 0 && present != identity) {
        throw new IllegalStateException("The topic " + topic + " was deleted and made again");
      }
    });
  }

  private String signature(TopicPartition partition) {
    return SIGNATURE + identities.get(partition.topic());
  }

  /** Moves newly assigned partitions back to their bookmarks, where the group is past them. */
  void rewind(KafkaConsumer<byte[], byte[]> consumer, Set<TopicPartition> partitions) {
    if (incarnation == null) {
      incarnation = bookmarks.incarnation();
    }
    partitions.forEach(
        partition -> identities.computeIfAbsent(partition.topic(), catalog::identity));
    Map<TopicPartition, Long> stored =
        bookmarks.read(feed).stream()
            .collect(
                toMap(
                    mark -> new TopicPartition(mark.topic(), mark.partition()),
                    Bookmark::nextOffset));
    Map<TopicPartition, OffsetAndMetadata> setByHand = new HashMap<>();
    consumer
        .committed(partitions)
        .forEach((partition, commit) -> {
          if (commit == null) {
            return;
          }
          long next = stored.getOrDefault(partition, 0L);
          if (!commit.metadata().startsWith(SIGNATURE)) {
            setByHand.put(partition, commit);
          } else if (!commit.metadata().equals(signature(partition))) {
            consumer.seekToBeginning(List.of(partition));
          } else if (next < commit.offset()) {
            LOG.warn(
                "Postgres may lack offsets {} to {} of {}; reading those that Kafka still holds",
                next,
                commit.offset() - 1,
                partition);
            consumer.seek(partition, next);
          }
        });
    save(setByHand);
  }

  void save(Map<TopicPartition, OffsetAndMetadata> offsets) {
    List<Bookmark> marks = new ArrayList<>();
    offsets.forEach((partition, next) ->
        marks.add(new Bookmark(partition.topic(), partition.partition(), next.offset())));
    if (incarnation != null && !bookmarks.save(feed, incarnation, marks)) {
      broken = true;
    }
  }

  /** Throws if Postgres may have lost what this consumer stored. The next one rewinds. */
  void checkUnbroken() {
    if (broken) {
      throw new IllegalStateException("Postgres has restarted, failed over or been restored");
    }
  }

  /** Call between one consumer and the next. */
  void reset() {
    incarnation = null;
    broken = false;
    identities.clear();
  }
}
