package dev.reprise.worker.internal.invoke;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.internal.Durations;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.RetryHandler;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import tools.jackson.databind.json.JsonMapper;

/** Finds the {@link RetryHandler} methods of objects, and registers them. */
public final class HandlerMethods {
  private final JsonMapper json;
  private final UnaryOperator<String> placeholders;

  /** Values are bound with {@code json}, and annotations' text passes through the function. */
  public HandlerMethods(JsonMapper json, UnaryOperator<String> placeholders) {
    this.json = json;
    this.placeholders = placeholders;
  }

  public static boolean anyIn(Class<?> type) {
    return AnnotationUtils.isCandidateClass(type, RetryHandler.class) && !find(type).isEmpty();
  }

  /** Calls go through the bean's proxy, if it is one, so that its transactions and such apply. */
  public void register(Object bean, Handlers handlers) {
    find(AopUtils.getTargetClass(bean))
        .forEach((method, annotation) -> {
          try {
            register(new HandlerMethod(bean, method, json), annotation, handlers);
          } catch (IllegalArgumentException | IllegalStateException e) {
            String name = method.getDeclaringClass().getName() + "." + method.getName();
            throw new IllegalStateException("@RetryHandler " + name + ": " + e.getMessage(), e);
          }
        });
  }

  private void register(HandlerMethod method, RetryHandler annotation, Handlers handlers) {
    String type = placeholders.apply(annotation.value());
    String queue = annotation.queue().isEmpty() ? null : placeholders.apply(annotation.queue());
    if (annotation.batchSize().isEmpty()) {
      handlers.register(queue, type, method.single());
      return;
    }
    String size = placeholders.apply(annotation.batchSize()).strip();
    if (!size.matches("\\d{1,9}")) {
      throw InvalidFieldException.of("batchSize", size, "is not a whole number");
    }
    Duration wait = Durations.parse("batchWait", placeholders.apply(annotation.batchWait()));
    handlers.registerBatch(queue, type, Integer.parseInt(size), wait, method.batched());
  }

  private static Map<Method, RetryHandler> find(Class<?> type) {
    MethodIntrospector.MetadataLookup<RetryHandler> lookup =
        method -> AnnotatedElementUtils.findMergedAnnotation(method, RetryHandler.class);
    return MethodIntrospector.selectMethods(type, lookup);
  }
}
