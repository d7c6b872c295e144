package dev.reprise.worker.internal.listener;

import static org.springframework.kafka.support.KafkaHeaders.GROUP_ID;

import dev.reprise.worker.JobFailure;
import dev.reprise.worker.listener.DurableRetry;
import dev.reprise.worker.retrying.Retrying;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.springframework.kafka.annotation.KafkaHandler;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.messaging.handler.annotation.Header;

/**
 * Listeners of each kind. Each has a topic and a group of its own name, under the test's prefix.
 */
class Shop {
  static final String P = "${reprise.topic-prefix}-";

  /** What each listener has been called with, by its name. */
  static final Map<String, List<Object>> CALLS = new ConcurrentHashMap<>();

  /** Orders that no longer fail. */
  static final Set<String> MENDED = ConcurrentHashMap.newKeySet();

  record Order(String id) {
    void ship() {
      if (id.startsWith("bad") && !MENDED.contains(id)) {
        throw new IllegalStateException("out of stock");
      }
    }
  }

  record Refund(String id) {}

  static List<Object> calls(String listener) {
    return CALLS.computeIfAbsent(listener, name -> new CopyOnWriteArrayList<>());
  }

  @DurableRetry(backoff = "${wait}", maxAttempts = "3", abortOn = IOException.class)
  @KafkaListener(topics = P + "plain", groupId = P + "plain")
  void plain(ConsumerRecord<String, Order> record, @Header(GROUP_ID) String group) {
    calls("plain").add(record);
    calls("plain group").add(group);
    record.value().ship();
  }

  @DurableRetry
  @Retrying(backoff = "1ms", maxAttempts = "2")
  @KafkaListener(topics = P + "plain", groupId = P + "Second.Group")
  void second(Order order) {
    calls("second").add(order.id());
    order.ship();
  }

  @DurableRetry
  @KafkaListener(topics = P + "large", groupId = P + "large")
  void large(ConsumerRecord<String, Order> record) {
    calls("large").add(record);
    record.value().ship();
  }

  @DurableRetry
  @KafkaListener(topics = P + "throttled", groupId = P + "throttled")
  void throttled(Order order) {
    throw JobFailure.named("http-429", order.id()).retryNoSoonerThan(Duration.ofDays(300));
  }

  @DurableRetry
  @KafkaListener(topics = P + "traced", groupId = P + "traced", batch = "true")
  void traced(List<Order> orders) {
    orders.forEach(Order::ship);
  }

  @DurableRetry
  @KafkaListener(topics = P + "unreadable", groupId = P + "unreadable")
  void unreadable(Order order) {
    calls("unreadable").add(order);
  }

  @DurableRetry
  @KafkaListener(
      topics = P + "guarded",
      groupId = P + "guarded",
      batch = "true",
      properties = {
        "value.deserializer=org.springframework.kafka.support.serializer.ErrorHandlingDeserializer",
        "spring.deserializer.value.delegate.class="
            + "org.springframework.kafka.support.serializer.JacksonJsonDeserializer"
      })
  void guarded(List<Order> orders) {
    for (int i = 0; i < orders.size(); i++) {
      calls("guarded").add(orders.get(i).id());
      try {
        orders.get(i).ship();
      } catch (IllegalStateException e) {
        throw new BatchListenerFailedException("Could not ship", e, i);
      }
    }
  }

  @DurableRetry(ignore = IllegalStateException.class)
  @KafkaListener(topics = P + "batch", groupId = P + "batch", batch = "true")
  void batch(ConsumerRecords<String, Order> records) {
    records.forEach(record -> record.value().ship());
  }

  @DurableRetry
  @KafkaListener(topics = P + "manual", groupId = P + "manual", ackMode = "MANUAL_IMMEDIATE")
  void manual(Order order, Acknowledgment ack) {
    order.ship();
    calls("manual").add(ack);
  }

  @DurableRetry
  @KafkaListener(topics = P + "typed", groupId = P + "typed")
  static class Typed {
    @KafkaHandler
    void order(Order order) {
      order.ship();
    }

    @KafkaHandler
    void refund(Refund refund) {
      calls("typed").add(refund);
      new Order(refund.id()).ship();
    }
  }
}
