package dev.reprise.policy.internal;

import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Exceptions that frameworks put around any failure, and that so say nothing about its cause. */
public final class Wrappers {
  private static final Set<String> NAMES =
      Set.of(
          "java.lang.reflect.InvocationTargetException",
          "java.lang.reflect.UndeclaredThrowableException",
          "java.util.concurrent.CompletionException",
          "java.util.concurrent.ExecutionException",
          "io.smallrye.reactive.messaging.ProcessingException",
          "org.apache.kafka.connect.errors.ConnectException",
          "org.apache.kafka.connect.errors.RetriableException",
          "org.apache.kafka.streams.errors.StreamsException",
          "org.apache.kafka.streams.errors.internals.FailedProcessingException",
          "org.springframework.integration.transformer.MessageTransformationException",
          "org.springframework.kafka.KafkaException",
          "org.springframework.kafka.listener.BatchListenerFailedException",
          "org.springframework.kafka.listener.ListenerExecutionFailedException",
          "org.springframework.kafka.listener.TimestampedException",
          "org.springframework.messaging.MessageDeliveryException",
          "org.springframework.messaging.MessageHandlingException",
          "org.springframework.messaging.MessagingException",
          "reactor.core.Exceptions$ReactiveException");

  private Wrappers() {}

  public static boolean contains(String className) {
    return NAMES.contains(className);
  }

  /** Of an exception and its causes, the first that is no wrapper, or else the innermost. */
  public static <T> T skip(List<T> chain, Function<T, String> className) {
    for (T link : chain) {
      if (!contains(className.apply(link))) {
        return link;
      }
    }
    return chain.getLast();
  }
}
