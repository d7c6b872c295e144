package dev.reprise.worker.internal.listener;

import dev.reprise.worker.listener.DurableRetry;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Stops start-up where a {@link DurableRetry} has no effect, since failed records would be lost.
 */
final class UnusedAnnotations implements BeanPostProcessor, SmartLifecycle {
  private final Set<AnnotatedElement> found = ConcurrentHashMap.newKeySet();
  private final Set<AnnotatedElement> used = ConcurrentHashMap.newKeySet();

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
    if (AnnotationUtils.isCandidateClass(type, DurableRetry.class)) {
      Method[] methods =
          ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS);
      Stream.<AnnotatedElement>concat(Stream.of(type), Arrays.stream(methods))
          .filter(element -> AnnotatedElementUtils.hasAnnotation(element, DurableRetry.class))
          .forEach(found::add);
    }
    return bean;
  }

  void used(AnnotatedElement element) {
    used.add(element);
  }

  @Override
  public void start() {
    for (AnnotatedElement element : found) {
      if (!used.contains(element)) {
        throw new IllegalStateException(
            "@DurableRetry on "
                + element
                + " has no effect. Put it beside a @KafkaListener, and leave that listener to"
                + " Spring's own KafkaListenerEndpointRegistry");
      }
    }
  }

  @Override
  public void stop() {}

  @Override
  public boolean isRunning() {
    return false;
  }

  /** Before any listener starts. */
  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }
}
