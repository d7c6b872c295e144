package dev.reprise.worker.internal.retrying;

import dev.reprise.worker.retrying.Retrying;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.env.Environment;

/** Puts a proxy around each bean that uses {@link Retrying}, and checks them all at start-up. */
@SuppressWarnings("serial") // Spring's base class is serializable; this is never serialized.
final class RetryingPostProcessor extends AbstractBeanFactoryAwareAdvisingPostProcessor
    implements SmartInitializingSingleton {
  private final RetryingMethods methods;
  private final Set<Class<?>> advised = ConcurrentHashMap.newKeySet();

  RetryingPostProcessor(BeanFactory beans, Environment environment) {
    methods = new RetryingMethods(beans, environment);
    advisor = new DefaultPointcutAdvisor(methods, methods);
    setBeforeExistingAdvisors(true);
    setProxyTargetClass(true);
    // Ahead of @Async, which then goes in front, so that the retries happen on its thread.
    setOrder(LOWEST_PRECEDENCE - 1);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
    if (isEligible(type)) {
      advised.add(type);
    }
    return super.postProcessAfterInitialization(bean, name);
  }

  @Override
  public void afterSingletonsInstantiated() {
    advised.forEach(methods::check);
  }
}
