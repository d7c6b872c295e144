package dev.reprise.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** A record's key, value and headers, exactly as given. The arrays are shared, not copied. */
public record Payload(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {

  public static Payload of(ConsumerRecord<byte[], byte[]> record) {
    List<Header> headers = new ArrayList<>();
    for (var header : record.headers()) {
      headers.add(new Header(header.key(), header.value()));
    }
    return new Payload(record.key(), record.value(), headers);
  }

  /** These bytes as a record for the topic, stamped by the producer when it is sent. */
  public ProducerRecord<byte[], byte[]> toRecord(String topic, @Nullable Integer partition) {
    var record = new ProducerRecord<byte[], byte[]>(topic, partition, key, value);
    for (Header header : headers) {
      record.headers().add(header.name(), header.value());
    }
    return record;
  }

  /** About how many bytes this holds. */
  public int size() {
    int size = length(key) + length(value);
    for (Header header : headers) {
      size += header.name().length() + length(header.value());
    }
    return size;
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Payload that
        && Arrays.equals(key, that.key)
        && Arrays.equals(value, that.value)
        && headers.equals(that.headers);
  }

  @Override
  public int hashCode() {
    return Objects.hash(Arrays.hashCode(key), Arrays.hashCode(value), headers);
  }

  /** Gives the size alone, so that payloads stay out of logs. */
  @Override
  public String toString() {
    return "Payload[" + size() + " bytes]";
  }
}
