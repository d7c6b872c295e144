package dev.reprise.worker;

import dev.reprise.wire.internal.Names;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Makes a bean's method run the jobs of one type. By default it serves each of {@code
 * reprise.worker.queues}, one job to a call, with many calls at once.
 *
 * <p>The method takes the job's value, an {@link Attempt}, both or neither. The value may be {@code
 * byte[]}, a {@code String} or any type that JSON binds to. Returning is success and throwing is
 * failure; {@link JobFailure} says more about a failure. What the method returns is the attempt's
 * result: bytes, text, an object to write as JSON, or a {@link CompletionStage} of one of them.
 *
 * <p>The text attributes may hold {@code ${...}} placeholders.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface RetryHandler {
  /** The job type. */
  String value() default Names.DEFAULT;

  /** The one queue to serve. The worker joins it even if it is not among its configured queues. */
  String queue() default "";

  /**
   * The most jobs in one call, such as {@code "1000"}. With this set, the method takes a {@link
   * Batch} or a {@link List} of values.
   */
  String batchSize() default "";

  /** How long the first job of a batch waits for others. */
  String batchWait() default "100ms";
}
