package dev.reprise.internal.consumer;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Copies keys and values until a poll is full, and then refuses. Kafka unpacks one record at a
 * time. When a deserializer throws, it returns the records so far, and offers the refused one again
 * at the next poll. It calls no deserializer for a record that has neither key nor value.
 */
final class CountingDeserializer implements Deserializer<byte[]> {
  private long bytes;

  /** Those of the record in hand. Its key and its value come with the same object. */
  private @Nullable Headers current;

  static long sizeOf(Headers headers) {
    long size = 0;
    for (Header header : headers) {
      byte[] value = header.value();
      size += header.key().length() + (value == null ? 0 : value.length);
    }
    return size;
  }

  void reset() {
    bytes = 0;
    current = null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Two records may have equal headers.
  public byte @Nullable [] deserialize(String topic, Headers headers, ByteBuffer data) {
    if (headers != current) {
      if (bytes >= BoundedConsumer.POLL_BYTES) {
        throw new SerializationException("The poll is full");
      }
      current = headers;
      // Until it has been read, a header also keeps the whole unpacked record in memory.
      bytes += sizeOf(headers);
    }
    bytes += data.remaining();
    if (data.remaining() > BoundedConsumer.MAX_RECORD_BYTES) {
      return null;
    }
    byte[] copy = new byte[data.remaining()];
    data.get(data.position(), copy);
    return copy;
  }

  @Override
  public byte[] deserialize(String topic, byte[] data) {
    return data;
  }

  /** Kafka logs each refusal as an error, with this text and nothing else. */
  @Override
  public String toString() {
    return "Reprise ended a poll at its size limit; nothing is wrong or lost";
  }
}
