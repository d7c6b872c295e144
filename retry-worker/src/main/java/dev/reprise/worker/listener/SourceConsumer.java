package dev.reprise.worker.listener;

import dev.reprise.client.FailedJob;
import dev.reprise.wire.Payload;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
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
  private final Map<TopicPartition, OffsetAndMetadata> heldBack = new HashMap<>();

  private SourceConsumer(
      Consumer<Object, Object> consumer, Originals originals, PendingJobs pending) {
    this.consumer = consumer;
    this.originals = originals;
    this.pending = pending;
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
  void handOver(ConsumerRecord<?, ?> record, Function<Payload, FailedJob> job) {
    pending.add(() -> job.apply(originals.of(record)));
  }

  @Override
  // The only map that a commit takes is that of its offsets, and a proxy equals only itself.
  @SuppressWarnings({"unchecked", "ReferenceEquality"})
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? new Object[0] : given;
    String name = method.getName();
    if (name.equals("equals")) {
      return proxy == arguments[0];
    }
    if (name.equals("poll") && !settle()) {
      return ConsumerRecords.empty();
    }
    if ((name.equals("commitSync") || name.equals("commitAsync")) && !settle()) {
      if (arguments.length > 0 && arguments[0] instanceof Map<?, ?> offsets) {
        heldBack.putAll((Map<TopicPartition, OffsetAndMetadata>) offsets);
      }
      return null;
    }
    Object result = AopUtils.invokeJoinpointUsingReflection(consumer, method, arguments);
    if (result instanceof ConsumerRecords<?, ?> records && !records.isEmpty()) {
      originals.polled();
    }
    return result;
  }

  private boolean settle() {
    if (!pending.awaitAcknowledged(PATIENCE)) {
      return false;
    }
    if (!heldBack.isEmpty()) {
      var offsets = Map.copyOf(heldBack);
      heldBack.clear();
      consumer.commitSync(offsets);
    }
    return true;
  }
}
