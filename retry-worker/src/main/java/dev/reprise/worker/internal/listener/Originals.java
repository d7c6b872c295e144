package dev.reprise.worker.internal.listener;

import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the bytes behind the records of one consumer's latest poll. Most are never asked for,
 * so it keeps views of the fetched data and copies nothing until one is.
 */
final class Originals {
  private final Decoder decoder;
  private List<Original> fetched = new ArrayList<>();
  private List<Original> delivered = List.of();
  private @Nullable IdentityHashMap<Headers, Original> index;

  Originals(Decoder decoder) {
    this.decoder = decoder;
  }

  Deserializer<Object> keys() {
    return new Keeper(true);
  }

  Deserializer<Object> values() {
    return new Keeper(false);
  }

  /** A poll has returned records, so the container is done with the earlier ones. */
  void polled() {
    delivered = fetched;
    fetched = new ArrayList<>(delivered.size());
    index = null;
  }

  Payload of(ConsumerRecord<?, ?> record) {
    if (index == null) {
      index = new IdentityHashMap<>();
      for (Original original : delivered) {
        index.put(original.identity, original);
      }
    }
    Original original = index.get(record.headers());
    if (original != null) {
      return original.toPayload();
    }
    // Kafka calls no deserializer for a null key or value.
    if (record.key() == null && record.value() == null) {
      return new Original(record.headers()).toPayload();
    }
    throw new IllegalStateException(
        "The record's bytes are unknown. A ConsumerInterceptor that rebuilds records must pass on"
            + " their Headers object");
  }

  /** A record's headers are the one object that both its deserializers and its listener get. */
  private static final class Original {
    final Headers identity;

    /** Taken first, because deserializers remove headers, such as those with type ids. */
    final org.apache.kafka.common.header.Header[] headers;

    @Nullable ByteBuffer key;
    @Nullable ByteBuffer value;

    Original(Headers identity) {
      this.identity = identity;
      this.headers = identity.toArray();
    }

    Payload toPayload() {
      return new Payload(
          Utils.toNullableArray(key),
          Utils.toNullableArray(value),
          Arrays.stream(headers).map(header -> new Header(header.key(), header.value())).toList());
    }
  }

  private final class Keeper implements Deserializer<Object> {
    private final boolean forKey;

    Keeper(boolean forKey) {
      this.forKey = forKey;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Two records may have equal headers.
    public @Nullable Object deserialize(String topic, Headers headers, ByteBuffer bytes) {
      Original original = fetched.isEmpty() ? null : fetched.getLast();
      if (original == null || original.identity != headers) {
        original = new Original(headers);
        fetched.add(original);
      }
      ByteBuffer view = bytes.duplicate();
      Object decoded = decoder.decode(forKey, topic, headers, bytes);
      // A listener that is given the buffer itself could write to it.
      ByteBuffer kept = decoded instanceof ByteBuffer ? ByteBuffer.wrap(Utils.toArray(view)) : view;
      if (forKey) {
        original.key = kept;
      } else {
        original.value = kept;
      }
      return decoded;
    }

    @Override
    public @Nullable Object deserialize(String topic, byte[] bytes) {
      return deserialize(topic, new RecordHeaders(), ByteBuffer.wrap(bytes));
    }

    @Override
    public void close() {
      (forKey ? decoder.keys() : decoder.values()).close();
    }
  }
}
