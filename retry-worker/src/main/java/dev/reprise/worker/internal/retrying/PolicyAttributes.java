package dev.reprise.worker.internal.retrying;

import static java.util.stream.Collectors.joining;

import dev.reprise.policy.PolicyText;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationAttributes;
import org.springframework.core.annotation.AnnotationUtils;

/** Reads the policy attributes that this library's annotations share. Not for users. */
public final class PolicyAttributes {
  private final AnnotationAttributes attributes;
  private final UnaryOperator<String> placeholders;

  private PolicyAttributes(Annotation annotation, UnaryOperator<String> placeholders) {
    this.attributes = AnnotationUtils.getAnnotationAttributes(annotation, true, false);
    this.placeholders = placeholders;
  }

  /** The fields that the annotation gives, with placeholders resolved. */
  public static PolicyText of(Annotation annotation, UnaryOperator<String> placeholders) {
    var given = new PolicyAttributes(annotation, placeholders);
    return new PolicyText(
        given.text("backoff"),
        given.text("jitter"),
        given.text("maxAttempts"),
        given.text("deadline"),
        given.text("timeout"),
        given.rule("retryOn"),
        given.rule("abortOn"),
        given.rule("ignore"));
  }

  private @Nullable String text(String name) {
    return resolve(attributes.getString(name));
  }

  private @Nullable String rule(String name) {
    return resolve(
        Stream.of(name, name + "Names")
            .flatMap(each -> Arrays.stream(attributes.getStringArray(each)))
            .collect(joining(",")));
  }

  private @Nullable String resolve(String text) {
    String resolved = placeholders.apply(text);
    return resolved.isBlank() ? null : resolved;
  }
}
