package dev.reprise.scheduler.runtime;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG;

import dev.reprise.internal.producer.RecordSizes;
import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What Reprise needs of one setting of a topic.
 *
 * @param values the value to set, and then lesser ones for a broker that refuses it
 * @param safe which present values are left alone
 * @param risk what comes of any other value
 */
record TopicSetting(String name, List<String> values, Predicate<String> safe, String risk) {
  /** With this many replicas, one may fail and every record still reaches two. */
  static final short SAFE_REPLICAS = 3;

  /** Kafka's default for a decompressed record is just under 2 GiB. */
  private static final long NO_LIMIT = 2_000_000_000;

  private static final String EXPIRY = "records may be deleted unread";
  private static final String LOSS = "a broker's failure may lose acknowledged records";
  private static final String SIZE = "larger jobs are refused or die as too-large";

  /** The settings that one of the installation's topics is created with. */
  static List<TopicSetting> of(Topics topics, String topic, int replicas) {
    int inSync = replicas < SAFE_REPLICAS ? 1 : 2;
    List<TopicSetting> settings = new ArrayList<>();
    settings.add(atLeast(MIN_IN_SYNC_REPLICAS_CONFIG, inSync, inSync, LOSS));
    settings.add(
        new TopicSetting(
            CLEANUP_POLICY_CONFIG,
            List.of(CLEANUP_POLICY_DELETE),
            policy -> !policy.contains(CLEANUP_POLICY_COMPACT),
            "records without a key are refused, and others replace each other"));
    if (topic.equals(topics.jobs())) {
      // Until a scheduler has read a job, this topic holds the only copy.
      settings.add(retention(Duration.ofDays(7), Duration.ofDays(1)));
      settings.add(exactly(RETENTION_BYTES_CONFIG, "-1", EXPIRY));
      settings.add(exactly(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false", LOSS));
      settings.add(size(RecordSizes.JOB));
    } else if (topic.equals(topics.control())) {
      settings.add(retention(Duration.ofMinutes(10), Duration.ofMinutes(1)));
    } else if (topic.equals(topics.dlq())) {
      settings.add(retention(Duration.ofDays(7), Duration.ofHours(1)));
    } else {
      // Postgres can make good whatever expires from a tier or from the outcomes.
      settings.add(retention(Duration.ofDays(1), Duration.ofHours(1)));
      if (topic.equals(topics.outcomes())) {
        settings.add(atLeast(MAX_MESSAGE_BYTES_CONFIG, 8 << 20, 1_000_000, "large results fail"));
      } else {
        settings.add(size(RecordSizes.DISPATCH));
      }
    }
    // With its producer's time, a record stamped long ago would expire at once.
    settings.add(exactly(MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime", EXPIRY));
    return settings;
  }

  /**
   * The settings to check. No topic is created with a limit on decompressed records, because
   * brokers before 4.4 lack it.
   */
  static List<TopicSetting> checked(Topics topics, String topic, int replicas) {
    List<TopicSetting> settings = of(topics, topic, replicas);
    int bytes = RecordSizes.DISPATCH;
    settings.add(atLeast(MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG, bytes, bytes, SIZE));
    if (topic.equals(topics.jobs())) {
      // Kafka's client unpacks a record whole. A broker refuses the record's whole batch without a
      // reason, so the limit is far above any job: a record that is merely too large is kept dead.
      settings.add(
          new TopicSetting(
              MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG,
              List.of(Integer.toString(64 << 20)),
              present -> Long.parseLong(present) < NO_LIMIT,
              "one record may exhaust every scheduler's memory"));
    }
    return settings;
  }

  /** The values to try in place of the present one, best first; none if that is safe. */
  List<String> mends(String present) {
    if (safe.test(present)) {
      return List.of();
    }
    return values.size() == 1
        ? values
        : values.stream().filter(value -> Long.parseLong(value) > Long.parseLong(present)).toList();
  }

  private static TopicSetting size(int bytes) {
    // Managed brokers have a ceiling, often 8 MB.
    var sizes = IntStream.of(bytes, 8 << 20, 4 << 20, 2 << 20).mapToObj(Integer::toString).toList();
    return new TopicSetting(MAX_MESSAGE_BYTES_CONFIG, sizes, isAtLeast(bytes), SIZE);
  }

  private static TopicSetting retention(Duration usual, Duration least) {
    return atLeast(RETENTION_MS_CONFIG, usual.toMillis(), least.toMillis(), EXPIRY);
  }

  private static TopicSetting atLeast(String name, long usual, long least, String risk) {
    return new TopicSetting(name, List.of(Long.toString(usual)), isAtLeast(least), risk);
  }

  private static TopicSetting exactly(String name, String value, String risk) {
    return new TopicSetting(name, List.of(value), value::equalsIgnoreCase, risk);
  }

  /** To Kafka, -1 is no limit. */
  private static Predicate<String> isAtLeast(long least) {
    return present -> Long.parseLong(present) >= least || present.equals("-1");
  }
}
