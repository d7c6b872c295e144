package dev.reprise.retrier.internal;

import dev.reprise.retrier.Call;
import dev.reprise.retrier.Retrier;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Retries an intercepted method in the way that suits its return type. */
public final class MethodCalls {
  private static final Map<Class<?>, Object> EMPTY =
      Map.of(
          Optional.class, Optional.empty(),
          OptionalInt.class, OptionalInt.empty(),
          OptionalLong.class, OptionalLong.empty(),
          OptionalDouble.class, OptionalDouble.empty(),
          Collection.class, List.of(),
          List.class, List.of(),
          Set.class, Set.of(),
          Map.class, Map.of());

  private MethodCalls() {}

  /** One run of the method. */
  @FunctionalInterface
  public interface Invocation {
    @Nullable Object proceed() throws Throwable;
  }

  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  public static <T> T proxy(Retrier retrier, Class<T> type, T target) {
    if (!type.isInterface()) {
      throw new IllegalArgumentException(type.getName() + " is a class; wrap takes an interface");
    }
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getDeclaringClass() != Object.class) {
                return call(retrier, method, () -> invoke(target, method, arguments));
              }
              return method.getName().equals("equals")
                  ? proxy == arguments[0]
                  : invoke(target, method, arguments);
            }));
  }

  @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // The future is only passed on.
  public static @Nullable Object call(Retrier retrier, Method method, Invocation invocation)
      throws Exception {
    Class<?> type = method.getReturnType();
    if (type == CompletableFuture.class || type == CompletionStage.class) {
      return retrier.callAsync(() -> (CompletionStage<Object>) proceed(invocation));
    }
    if (type == void.class) {
      retrier.run(() -> proceed(invocation));
      return null;
    }
    Attempt attempt = new Attempt(invocation);
    Object result = retrier.call(attempt);
    // A null that the method itself returned stays null.
    return attempt.returned ? result : empty(type);
  }

  private static final class Attempt implements Call<@Nullable Object, Exception> {
    private final Invocation invocation;
    private boolean returned;

    Attempt(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public @Nullable Object call() throws Exception {
      returned = false;
      Object value = proceed(invocation);
      returned = true;
      return value;
    }
  }

  private static @Nullable Object empty(Class<?> type) {
    return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : EMPTY.get(type);
  }

  private static @Nullable Object proceed(Invocation invocation) throws Exception {
    try {
      return invocation.proceed();
    } catch (Exception | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }

  private static @Nullable Object invoke(Object target, Method method, Object[] arguments)
      throws Throwable {
    try {
      // The interface need not be public.
      method.trySetAccessible();
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
