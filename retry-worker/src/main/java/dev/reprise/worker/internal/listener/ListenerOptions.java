package dev.reprise.worker.internal.listener;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.wire.internal.Names;
import dev.reprise.worker.internal.retrying.PolicyAttributes;
import dev.reprise.worker.listener.DurableRetry;
import java.lang.reflect.AnnotatedElement;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.env.Environment;

/** Works out what a listener asks for, from its annotation over the properties. */
final class ListenerOptions {
  private static final DurableRetry BARE = AnnotationUtils.synthesizeAnnotation(DurableRetry.class);

  private final ListenerProperties defaults;
  private final Environment environment;
  private final UnusedAnnotations unused;

  /** Null stands for the default. */
  record Chosen(
      boolean annotated,
      @Nullable String queue,
      @Nullable String type,
      @Nullable String policyName,
      PolicyText policy) {}

  ListenerOptions(ListenerProperties defaults, Environment environment, UnusedAnnotations unused) {
    this.defaults = defaults;
    this.environment = environment;
    this.unused = unused;
  }

  /** Null if the listener is to be left alone. */
  @Nullable Chosen of(ListenerMethods listener) {
    DurableRetry annotation = find(listener.type());
    if (!listener.classLevel()) {
      DurableRetry own = find(listener.methods().getFirst());
      annotation = own == null ? annotation : own;
    }
    if (annotation == null ? !defaults.all() : !annotation.enabled()) {
      return null;
    }
    DurableRetry given = requireNonNullElse(annotation, BARE);
    PolicyText policy =
        PolicyAttributes.of(given, environment::resolveRequiredPlaceholders)
            .over(defaults.fields());
    // A mistake would otherwise show only at the first failure, as a dead job.
    RetryPolicy.parse(policy);
    String policyName = resolve(given.policy(), defaults.policy());
    return new Chosen(
        annotation != null,
        resolve(given.queue(), defaults.queue()),
        resolve(given.type(), null),
        policyName == null ? null : Names.policy(policyName),
        policy);
  }

  private @Nullable DurableRetry find(AnnotatedElement element) {
    unused.used(element);
    return AnnotatedElementUtils.findMergedAnnotation(element, DurableRetry.class);
  }

  private @Nullable String resolve(String text, @Nullable String otherwise) {
    String resolved = environment.resolveRequiredPlaceholders(text);
    return resolved.isBlank() ? otherwise : resolved;
  }
}
