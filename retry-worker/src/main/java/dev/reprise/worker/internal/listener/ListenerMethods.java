package dev.reprise.worker.internal.listener;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.kafka.config.MethodKafkaListenerEndpoint;
import org.springframework.kafka.config.MultiMethodKafkaListenerEndpoint;
import org.springframework.util.ClassUtils;

/**
 * The user's code behind a listener.
 *
 * @param methods one, unless the whole class is the listener
 */
record ListenerMethods(Class<?> type, List<Method> methods, boolean classLevel) {
  static ListenerMethods of(MethodKafkaListenerEndpoint<?, ?> endpoint) {
    Class<?> type = AopProxyUtils.ultimateTargetClass(endpoint.getBean());
    if (endpoint instanceof MultiMethodKafkaListenerEndpoint<?, ?> multi) {
      return new ListenerMethods(type, multi.getMethods(), true);
    }
    return new ListenerMethods(
        type, List.of(AopUtils.getMostSpecificMethod(endpoint.getMethod(), type)), false);
  }

  boolean take(Class<?> parameter) {
    return methods.stream()
        .flatMap(method -> Arrays.stream(method.getParameterTypes()))
        .anyMatch(parameter::isAssignableFrom);
  }

  @Override
  public String toString() {
    return ClassUtils.getShortName(type) + (classLevel ? "" : "." + methods.getFirst().getName());
  }
}
