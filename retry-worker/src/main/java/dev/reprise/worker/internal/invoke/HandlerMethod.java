package dev.reprise.worker.internal.invoke;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.worker.Attempt;
import dev.reprise.worker.Batch;
import dev.reprise.worker.BatchHandler;
import dev.reprise.worker.Handler;
import dev.reprise.worker.JobFailure;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** One annotated method as a handler: fills its parameters from a job, and calls it. */
final class HandlerMethod {
  private final JsonMapper json;
  private final List<ResolvableType> parameters;
  private final MethodHandle target;

  HandlerMethod(Object bean, Method method, JsonMapper json) {
    this.json = json;
    Class<?> owner = AopUtils.getTargetClass(bean);
    parameters =
        Arrays.stream(method.getGenericParameterTypes())
            .map(type -> ResolvableType.forType(GenericTypeResolver.resolveType(type, owner)))
            .toList();
    checkReturnType(method.getReturnType());
    target = handleOf(bean, AopUtils.selectInvocableMethod(method, bean.getClass()));
  }

  Handler single() {
    if (parameters.stream().anyMatch(type -> type.toClass() == Batch.class)) {
      throw new IllegalArgumentException("it takes a Batch, so set batchSize");
    }
    if (parameters.stream().filter(type -> type.toClass() != Attempt.class).count() > 1) {
      throw new IllegalArgumentException("it may take only the job's value and an Attempt");
    }
    var readers = parameters.stream().map(this::readerOf).toList();
    return attempt -> {
      @Nullable Object[] arguments = new Object[readers.size()];
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = readers.get(i).apply(attempt);
      }
      return call(arguments);
    };
  }

  BatchHandler batched() {
    Class<?> taken = parameters.size() == 1 ? parameters.getFirst().toClass() : Void.class;
    if (taken != Batch.class && taken != List.class) {
      throw new IllegalArgumentException("with batchSize, it must take one Batch or one List");
    }
    Function<Attempt, @Nullable Object> reader = readerOf(parameters.getFirst().getGeneric(0));
    return attempts -> {
      Batch<@Nullable Object> batch = attempts.<@Nullable Object>map(reader);
      return batch.size() == 0
          ? null
          : call(new Object[] {taken == List.class ? batch.values() : batch});
    };
  }

  private @Nullable Object call(@Nullable Object[] arguments) throws Exception {
    try {
      return (Object) target.invokeExact(arguments);
    } catch (Throwable e) {
      ReflectionUtils.rethrowException(e);
      return null;
    }
  }

  private Function<Attempt, @Nullable Object> readerOf(ResolvableType type) {
    Class<?> raw = type.toClass();
    if (raw == Attempt.class) {
      return attempt -> attempt;
    }
    if (raw == byte[].class) {
      return Attempt::value;
    }
    if (raw == String.class) {
      return attempt -> text(attempt.value());
    }
    ObjectReader reader = json.readerFor(json.constructType(type.getType()));
    return attempt -> bind(attempt.value(), reader, raw);
  }

  private static @Nullable String text(byte @Nullable [] value) {
    try {
      return value == null ? null : UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString();
    } catch (CharacterCodingException e) {
      throw unreadable("UTF-8 text", e);
    }
  }

  private static @Nullable Object bind(
      byte @Nullable [] value, ObjectReader reader, Class<?> type) {
    try {
      return value == null ? null : reader.readValue(value);
    } catch (JacksonException e) {
      throw unreadable("JSON for " + type.getSimpleName(), e);
    }
  }

  private static JobFailure unreadable(String expected, Exception cause) {
    return JobFailure.named("unreadable-value", "The value is not " + expected, cause)
        .permanentUnlessListed();
  }

  /** Work that such a value stands for would be reported as done before it is. */
  private static void checkReturnType(Class<?> type) {
    boolean deferred =
        Future.class.isAssignableFrom(type)
            || Flow.Publisher.class.isAssignableFrom(type)
            || ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
    if (deferred && !CompletionStage.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException(
          "it returns a " + type.getSimpleName() + "; return a CompletableFuture instead");
    }
  }

  /** A method handle, unlike reflection, adds no frames to the handler's stack traces. */
  private static MethodHandle handleOf(Object bean, Method method) {
    try {
      ReflectionUtils.makeAccessible(method);
      MethodHandle handle = MethodHandles.lookup().unreflect(method).asFixedArity();
      return (Modifier.isStatic(method.getModifiers()) ? handle : handle.bindTo(bean))
          .asSpreader(Object[].class, method.getParameterCount())
          .asType(MethodType.methodType(Object.class, Object[].class));
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException("it cannot be called: " + e.getMessage(), e);
    }
  }
}
