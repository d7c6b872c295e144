package dev.reprise.worker.internal.listener;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogAccessor;
import org.springframework.kafka.support.KafkaUtils;
import org.springframework.kafka.support.serializer.DeserializationException;
import org.springframework.kafka.support.serializer.SerializationUtils;

/** A listener's own deserializers, whose failures become values. */
record Decoder(Deserializer<?> keys, Deserializer<?> values) {
  private static final LogAccessor LOG = new LogAccessor(Decoder.class);

  /**
   * The key or value, or a {@link DeserializationException} in its place. Spring's containers throw
   * such a value rather than call the listener.
   */
  @Nullable Object decode(boolean key, String topic, Headers headers, ByteBuffer bytes) {
    Object decoded;
    try {
      decoded = (key ? keys : values).deserialize(topic, headers, bytes);
    } catch (RuntimeException e) {
      return new DeserializationException(
          "Could not deserialize the " + (key ? "key" : "value"), null, key, e);
    }
    return decoded != null ? decoded : caughtBySpring(key, topic, headers);
  }

  /** Why the record could not be deserialized, or null if it could. */
  static @Nullable DeserializationException problem(ConsumerRecord<?, ?> record) {
    if (record.key() instanceof DeserializationException problem) {
      return problem;
    }
    return record.value() instanceof DeserializationException problem ? problem : null;
  }

  /** ErrorHandlingDeserializer gives null, and leaves the exception in a header. */
  private static @Nullable Object caughtBySpring(boolean key, String topic, Headers headers) {
    String name =
        key
            ? KafkaUtils.KEY_DESERIALIZER_EXCEPTION_HEADER
            : KafkaUtils.VALUE_DESERIALIZER_EXCEPTION_HEADER;
    var header = headers.lastHeader(name);
    if (header == null) {
      return null;
    }
    var carrier = new ConsumerRecord<>(topic, 0, 0, "", "");
    carrier.headers().add(header);
    return SerializationUtils.getExceptionFromHeader(carrier, name, LOG);
  }
}
