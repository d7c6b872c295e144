package dev.reprise.worker.internal.listener;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.worker.Attempt;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.BatchInterceptor;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties.AckMode;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.RecordInterceptor;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaUtils;

/**
 * Runs a job through its listener, with the container's interceptor, filter and conversion. A batch
 * listener gets a batch of one, so that one bad record cannot fail others twice.
 */
final class Rerun {
  @SuppressWarnings({"unchecked", "ReferenceEquality"})
  private static final Consumer<Object, Object> NO_CONSUMER =
      (Consumer<Object, Object>)
          Proxy.newProxyInstance(
              Consumer.class.getClassLoader(),
              new Class<?>[] {Consumer.class},
              (proxy, method, arguments) ->
                  switch (method.getName()) {
                    case "toString" -> "no consumer";
                    case "hashCode" -> 0;
                    case "equals" -> proxy == arguments[0];
                    default -> throw new UnsupportedOperationException("A retry has no consumer");
                  });

  /** Spring's adapter stops the current observation. It is given one that nothing watches. */
  private static final ObservationRegistry UNWATCHED = ObservationRegistry.create();

  static {
    UNWATCHED.observationConfig().observationHandler(context -> false);
  }

  private final AbstractMessageListenerContainer<Object, Object> container;
  private final Object listener;
  private final SourceRecords records;
  private final boolean manual;

  Rerun(
      AbstractMessageListenerContainer<Object, Object> container,
      ListenerMethods methods,
      SourceRecords records) {
    this.container = container;
    listener = requireNonNull(container.getContainerProperties().getMessageListener());
    this.records = records;
    AckMode mode = container.getContainerProperties().getAckMode();
    manual =
        (mode == AckMode.MANUAL || mode == AckMode.MANUAL_IMMEDIATE)
            && methods.take(Acknowledgment.class);
  }

  /** Where the listener acknowledges by hand, the attempt lasts until it does. */
  @Nullable Object run(Attempt attempt) {
    var ack = new RetryAcknowledgment();
    KafkaUtils.setConsumerGroupId(container.getGroupId());
    try (var _ = Observation.start("rerun", UNWATCHED).openScope()) {
      ConsumerRecord<Object, Object> record = records.of(attempt);
      boolean called =
          listener instanceof BatchMessageListener<?, ?>
              ? asBatch(record, ack)
              : alone(record, ack);
      return manual && called ? ack.outcome() : ack.outcome().getNow(null);
    } catch (RuntimeException e) {
      throw ListenerFailures.asThrown(e);
    } finally {
      KafkaUtils.clearConsumerGroupId();
    }
  }

  /** False if an interceptor has taken the record away. */
  @SuppressWarnings("unchecked")
  private boolean alone(ConsumerRecord<Object, Object> record, Acknowledgment ack) {
    RecordInterceptor<Object, Object> interceptor =
        requireNonNullElse(container.getRecordInterceptor(), (same, consumer) -> same);
    interceptor.setupThreadState(NO_CONSUMER);
    try {
      ConsumerRecord<Object, Object> given = interceptor.intercept(record, NO_CONSUMER);
      if (given != null) {
        ((MessageListener<Object, Object>) listener).onMessage(given, ack, NO_CONSUMER);
      }
      interceptor.success(record, NO_CONSUMER);
      return given != null;
    } catch (RuntimeException e) {
      interceptor.failure(record, e, NO_CONSUMER);
      throw e;
    } finally {
      interceptor.afterRecord(record, NO_CONSUMER);
      interceptor.clearThreadState(NO_CONSUMER);
    }
  }

  @SuppressWarnings("unchecked")
  private boolean asBatch(ConsumerRecord<Object, Object> record, Acknowledgment ack) {
    var target = (BatchMessageListener<Object, Object>) listener;
    BatchInterceptor<Object, Object> interceptor = requireNonNull(container.getBatchInterceptor());
    ConsumerRecords<Object, Object> batch = ReadableRecords.batchOf(List.of(record));
    interceptor.setupThreadState(NO_CONSUMER);
    try {
      ConsumerRecords<Object, Object> given = interceptor.intercept(batch, NO_CONSUMER);
      if (given == null) {
        return false;
      }
      if (target.wantsPollResult()) {
        target.onMessage(given, ack, NO_CONSUMER);
      } else {
        target.onMessage(new ArrayList<>(ReadableRecords.of(given)), ack, NO_CONSUMER);
      }
      interceptor.success(given, NO_CONSUMER);
      return true;
    } catch (RuntimeException e) {
      interceptor.failure(batch, e, NO_CONSUMER);
      throw e;
    } finally {
      interceptor.clearThreadState(NO_CONSUMER);
    }
  }
}
