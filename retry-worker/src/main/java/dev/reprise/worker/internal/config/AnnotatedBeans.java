package dev.reprise.worker.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.worker.Handlers;
import dev.reprise.worker.RetryHandler;
import dev.reprise.worker.internal.invoke.HandlerMethods;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import tools.jackson.databind.json.JsonMapper;

/** Registers the {@link RetryHandler} methods of all beans, lazy ones included. */
record AnnotatedBeans(
    ConfigurableListableBeanFactory beans, Handlers handlers, ObjectProvider<JsonMapper> json)
    implements SmartInitializingSingleton {
  @Override
  public void afterSingletonsInstantiated() {
    var methods =
        new HandlerMethods(
            json.getIfUnique(JsonMapper::shared),
            text -> requireNonNullElse(beans.resolveEmbeddedValue(text), text));
    for (String name : beans.getBeanNamesForType(Object.class)) {
      Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
      if (type != null && !ScopedProxyUtils.isScopedTarget(name) && HandlerMethods.anyIn(type)) {
        methods.register(beans.getBean(name), handlers);
      }
    }
  }
}
