package dev.reprise.worker.internal.listener;

import dev.reprise.policy.PolicyText;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Defaults for listeners with durable retries. An annotation's attributes override them.
 *
 * @param all Whether every Kafka listener has durable retries, without an annotation.
 * @param queue Queue of the jobs. By default, each consumer group has one named after it.
 * @param policy Name of a policy that is stored in the service. By default, the queue's applies.
 * @param backoff Waits, such as "10s" or "exponential(initial=1s, factor=2, max=1h)".
 * @param jitter Spread of the waits: "none", "full", a share such as "20%" or a time such as "1s".
 * @param maxAttempts All runs, the first included, or "unlimited" together with a deadline.
 * @param deadline Time from the first failure after which no attempt starts.
 * @param timeout Limit for each run after the first.
 * @param retryOn Names of the only errors to retry.
 * @param abortOn Names of errors to give up on at once.
 * @param ignore Names of errors that are an acceptable end.
 */
@ConfigurationProperties(prefix = "reprise.listener", ignoreUnknownFields = false)
record ListenerProperties(
    boolean all,
    @Nullable String queue,
    @Nullable String policy,
    @Nullable String backoff,
    @Nullable String jitter,
    @Nullable String maxAttempts,
    @Nullable String deadline,
    @Nullable String timeout,
    @Nullable List<String> retryOn,
    @Nullable List<String> abortOn,
    @Nullable List<String> ignore) {

  PolicyText fields() {
    return new PolicyText(
        backoff,
        jitter,
        maxAttempts,
        deadline,
        timeout,
        rule(retryOn),
        rule(abortOn),
        rule(ignore));
  }

  private static @Nullable String rule(@Nullable List<String> names) {
    return names == null ? null : String.join(",", names);
  }
}
