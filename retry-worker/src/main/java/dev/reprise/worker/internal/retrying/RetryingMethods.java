package dev.reprise.worker.internal.retrying;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.Backoff;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.retrier.Retrier;
import dev.reprise.retrier.internal.MethodCalls;
import dev.reprise.worker.retrying.Retrying;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.ReflectionUtils;

/** Finds the methods that {@link Retrying} covers, and runs each through its retrier. */
final class RetryingMethods extends StaticMethodMatcherPointcut implements MethodInterceptor {
  /** The service's default would hold the caller's thread for hours. */
  private static final int DEFAULT_ATTEMPTS = 4;

  private static final PolicyText DEFAULT_WAITS =
      PolicyText.decode("backoff=exponential(initial=200ms, max=10s)\njitter=20%");

  private final BeanFactory beans;
  private final Environment environment;
  private final Map<MethodClassKey, Retrier> retriers = new ConcurrentHashMap<>();

  RetryingMethods(BeanFactory beans, Environment environment) {
    this.beans = beans;
    this.environment = environment;
    setClassFilter(type -> AnnotationUtils.isCandidateClass(type, Retrying.class));
  }

  @Override
  public boolean matches(Method method, Class<?> type) {
    return annotation(method, type) != null;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Exception {
    Class<?> type = AopProxyUtils.ultimateTargetClass(requireNonNull(call.getThis()));
    // An invocation remembers how far along the advice it has come, so each attempt needs a copy.
    return MethodCalls.call(
        retrier(call.getMethod(), type),
        call.getMethod(),
        () -> ((ProxyMethodInvocation) call).invocableClone().proceed());
  }

  /** Throws unless every annotated method of the class can be retried as it asks. */
  void check(Class<?> type) {
    for (Method method : ReflectionUtils.getUniqueDeclaredMethods(type)) {
      if (matches(method, type)) {
        retrier(method, type);
      }
    }
  }

  private Retrier retrier(Method method, Class<?> type) {
    var key = new MethodClassKey(method, type);
    Retrier retrier = retriers.get(key);
    if (retrier == null) {
      try {
        retrier = build(method, requireNonNull(annotation(method, type)));
      } catch (RuntimeException e) {
        throw new IllegalStateException(
            "@Retrying on " + type.getName() + "." + method.getName() + ": " + e.getMessage(), e);
      }
      retriers.put(key, retrier);
    }
    return retrier;
  }

  private Retrier build(Method method, Retrying annotation) {
    if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL)) != 0) {
      throw new IllegalArgumentException("a private, static or final method cannot be intercepted");
    }
    PolicyText given = PolicyAttributes.of(annotation, environment::resolveRequiredPlaceholders);
    if (!annotation.value().isEmpty()) {
      Retrier base = beans.getBean(annotation.value(), Retrier.class);
      return base.toBuilder().policy(base.policy().with(given)).build();
    }
    String backoff = given.backoff();
    RetryPolicy policy = RetryPolicy.parse(backoff == null ? given.over(DEFAULT_WAITS) : given);
    boolean counted =
        given.maxAttempts() != null
            || (backoff != null && Backoff.parse(backoff) instanceof Backoff.Steps);
    return Retrier.of(counted ? policy : policy.toBuilder().maxAttempts(DEFAULT_ATTEMPTS).build());
  }

  private static @Nullable Retrying annotation(Method method, Class<?> type) {
    Method specific = AopUtils.getMostSpecificMethod(method, type);
    Retrying own = AnnotatedElementUtils.findMergedAnnotation(specific, Retrying.class);
    int modifiers = specific.getModifiers();
    if (own != null
        || !Modifier.isPublic(modifiers)
        || Modifier.isStatic(modifiers)
        || ReflectionUtils.isObjectMethod(specific)) {
      return own;
    }
    return AnnotatedElementUtils.findMergedAnnotation(type, Retrying.class);
  }
}
