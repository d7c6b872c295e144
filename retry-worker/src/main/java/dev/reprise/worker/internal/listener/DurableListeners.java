package dev.reprise.worker.internal.listener;

import static java.util.Objects.requireNonNull;

import dev.reprise.worker.Handlers;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpoint;
import org.springframework.kafka.config.MethodKafkaListenerEndpoint;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.CompositeBatchInterceptor;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.support.EndpointHandlerMethod;

/** Fits the container of each listener that asks for it, and registers the way back. */
final class DurableListeners {
  private final ListenerOptions options;
  private final Handlers handlers;
  private final Supplier<PendingJobs> pendingJobs;
  private final TraceContext trace;
  private final Map<String, ListenerMethods> owners = new HashMap<>();

  DurableListeners(
      ListenerOptions options,
      Handlers handlers,
      Supplier<PendingJobs> pendingJobs,
      TraceContext trace) {
    this.options = options;
    this.handlers = handlers;
    this.pendingJobs = pendingJobs;
    this.trace = trace;
  }

  /**
   * The registry calls this for one listener at a time; {@code plain} is what it would do alone.
   */
  MessageListenerContainer create(
      KafkaListenerEndpoint endpoint,
      KafkaListenerContainerFactory<?> factory,
      Supplier<MessageListenerContainer> plain) {
    if (!(endpoint instanceof MethodKafkaListenerEndpoint<?, ?> annotated)
        // The endpoint of a dead-letter topic has no method yet.
        || annotated.getBean() instanceof EndpointHandlerMethod) {
      return plain.get();
    }
    ListenerMethods listener = ListenerMethods.of(annotated);
    try {
      ListenerOptions.Chosen chosen = options.of(listener);
      if (chosen == null || (!chosen.annotated() && Refusals.usesRetryTopics(factory))) {
        return plain.get();
      }
      Refusals.checkFactory(factory);
      return createDurable(listener, chosen, endpoint, factory, plain);
    } catch (IllegalArgumentException e) {
      throw new IllegalStateException(
          "%s cannot have durable retries: %s. @DurableRetry(enabled = false) leaves it out"
              .formatted(listener, e.getMessage()),
          e);
    }
  }

  @SuppressWarnings("unchecked") // Keys and values are only passed on.
  private MessageListenerContainer createDurable(
      ListenerMethods listener,
      ListenerOptions.Chosen chosen,
      KafkaListenerEndpoint endpoint,
      KafkaListenerContainerFactory<?> anyFactory,
      Supplier<MessageListenerContainer> plain) {
    var factory = (ConcurrentKafkaListenerContainerFactory<Object, Object>) anyFactory;
    var own =
        (DefaultKafkaConsumerFactory<Object, Object>) requireNonNull(factory.getConsumerFactory());
    var consumers = new SourceConsumers(own, pendingJobs);
    AbstractMessageListenerContainer<Object, Object> container;
    // A container takes its consumer factory once, as it is made. Other listeners keep theirs.
    factory.setConsumerFactory(consumers);
    try {
      container = (AbstractMessageListenerContainer<Object, Object>) plain.get();
    } finally {
      factory.setConsumerFactory(own);
    }
    Map<String, Object> settings = consumers.settingsOf(container);
    Refusals.checkListener(listener, endpoint, container, settings);

    var names =
        new JobNames(
            requireNonNull(container.getGroupId()), chosen, container.getContainerProperties());
    var records =
        new SourceRecords(container, consumers.decoder(settings), new OriginReader(settings));
    register(listener, names, new Rerun(container, listener, records));
    var handover = new Handover(names, chosen, trace);
    container.setCommonErrorHandler(new HandoverErrorHandler(handover));
    var readable = new ReadableRecords(handover);
    var interceptor = container.getBatchInterceptor();
    container.setBatchInterceptor(
        interceptor == null ? readable : new CompositeBatchInterceptor<>(readable, interceptor));
    return container;
  }

  private void register(ListenerMethods listener, JobNames names, Rerun rerun) {
    for (String type : names.types()) {
      ListenerMethods other = owners.putIfAbsent(names.queue() + " " + type, listener);
      if (other != null) {
        throw new IllegalArgumentException(
            "%s takes the type %s in queue %s too; give one of them another type"
                .formatted(other, type, names.queue()));
      }
      handlers.register(names.queue(), type, rerun::run);
    }
  }
}
