package dev.reprise.worker.internal.listener;

import dev.reprise.client.FailedJob;
import dev.reprise.wire.Payload;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/**
 * Stands in front of a listener's consumer, which neither commits nor polls again until Kafka has
 * acknowledged every record that was handed over. That holds in any acknowledgement mode, and lets
 * the failures of one poll share a round trip.
 */
final class SourceConsumer implements InvocationHandler {
  /** Short enough for a container to stop in time. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Consumer<Object, Object> consumer;
  private final Originals originals;
  private final PendingJobs pending;
  private final HeldOffsets held;

  private SourceConsumer(
      Consumer<Object, Object> consumer, Originals originals, PendingJobs pending) {
    this.consumer = consumer;
    this.originals = originals;
    this.pending = pending;
    held = new HeldOffsets(consumer, pending);
  }

  @SuppressWarnings("unchecked")
  static Consumer<Object, Object> around(
      Consumer<Object, Object> consumer, Originals originals, PendingJobs pending) {
    return (Consumer<Object, Object>)
        Proxy.newProxyInstance(
            Consumer.class.getClassLoader(),
            new Class<?>[] {Consumer.class},
            new SourceConsumer(consumer, originals, pending));
  }

  /** The reverse of {@link #around}. */
  static SourceConsumer behind(Consumer<?, ?> consumer) {
    return (SourceConsumer) Proxy.getInvocationHandler(consumer);
  }

  /** Hands a record over. If that is impossible, the consumer stalls; it never moves on. */
  void handOver(
      ConsumerRecord<?, ?> record,
      Function<Payload, FailedJob> job,
      Function<Throwable, FailedJob> ifTooLarge) {
    pending.add(() -> job.apply(originals.of(record)), ifTooLarge);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? new Object[0] : given;
    switch (method.getName()) {
      case "equals" -> {
        return proxy == arguments[0];
      }
      case "poll" -> {
        return poll((Duration) arguments[0]);
      }
      case "commitSync", "commitAsync" -> {
        if (!mayCommit(arguments)) {
          return null;
        }
      }
      case "subscribe" -> {
        if (arguments.length > 1 && arguments[1] instanceof ConsumerRebalanceListener listener) {
          arguments[1] = held.before(listener);
        }
      }
      case "close" -> pending.close();
      default -> {}
    }
    return AopUtils.invokeJoinpointUsingReflection(consumer, method, arguments);
  }

  private ConsumerRecords<Object, Object> poll(Duration timeout) {
    if (!pending.awaitAcknowledged(PATIENCE)) {
      return ConsumerRecords.empty();
    }
    ConsumerRecords<Object, Object> records =
        consumer.poll(held.isEmpty() ? timeout : Duration.ZERO);
    if (!records.isEmpty()) {
      originals.polled();
    }
    held.commit();
    return records;
  }

  @SuppressWarnings("unchecked") // The only map that a commit takes is that of its offsets.
  private boolean mayCommit(Object[] arguments) {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        arguments.length > 0 && arguments[0] instanceof Map<?, ?> map
            ? (Map<TopicPartition, OffsetAndMetadata>) map
            : null;
    if (pending.awaitAcknowledged(PATIENCE)) {
      // Committed after these, they would take the group back.
      held.forget(offsets == null ? consumer.assignment() : offsets.keySet());
      return true;
    }
    if (offsets != null) {
      held.hold(offsets);
    }
    return false;
  }
}
