package dev.reprise.internal.consumer;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * A consumer whose polls are bounded by what their records take once unpacked. Kafka's own limits
 * count records and compressed bytes, and a megabyte of those can unpack to gigabytes.
 */
public final class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
  /** A poll ends with the record that reaches this. */
  public static final int POLL_BYTES = 16 << 20;

  /** The most that a job may have: a record of 16 MB, with room for what its failure adds. */
  public static final int MAX_RECORD_BYTES = 20 << 20;

  private final CountingDeserializer deserializer;
  private boolean delivered;

  public BoundedConsumer(Map<String, Object> settings) {
    this(settings, new CountingDeserializer());
  }

  private BoundedConsumer(Map<String, Object> settings, CountingDeserializer deserializer) {
    super(settings, deserializer, deserializer);
    this.deserializer = deserializer;
  }

  /** A key or value of over {@link #MAX_RECORD_BYTES} is left out; see {@link #isIncomplete}. */
  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    deserializer.reset();
    ConsumerRecords<byte[], byte[]> polled = super.poll(timeout);
    delivered |= !polled.isEmpty();
    return polled;
  }

  /** Whether this has returned a record, or knows that there is none to return. */
  public boolean hasRead() {
    return delivered || assignment().stream().allMatch(each -> currentLag(each).orElse(1) <= 0);
  }

  /** The unpacked bytes of the key, value and headers, also of a part that was left out. */
  public static long sizeOf(ConsumerRecord<byte[], byte[]> record) {
    return CountingDeserializer.sizeOf(record.headers())
        + Math.max(0, record.serializedKeySize())
        + Math.max(0, record.serializedValueSize());
  }

  /** Whether the record is larger than a job may be. Every incomplete one is. */
  public static boolean isTooLarge(ConsumerRecord<byte[], byte[]> record) {
    return sizeOf(record) > MAX_RECORD_BYTES;
  }

  /** Whether the key or the value was left out for its size, and so is null here. */
  public static boolean isIncomplete(ConsumerRecord<byte[], byte[]> record) {
    return Math.max(record.serializedKeySize(), record.serializedValueSize()) > MAX_RECORD_BYTES;
  }
}
