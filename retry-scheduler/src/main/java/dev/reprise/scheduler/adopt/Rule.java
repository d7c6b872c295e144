package dev.reprise.scheduler.adopt;

import static java.util.Objects.requireNonNull;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.wire.internal.Names;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One entry of {@code reprise.adopt}. With a policy or retry fields, its records start retrying;
 * without, they arrive dead.
 *
 * @param pattern a regular expression for whole topic names, in place of {@code topic}
 * @param policy the name of a policy
 * @param retry fields that override that policy, or else the queue's
 */
record Rule(
    @Nullable String topic,
    @Nullable String pattern,
    @DefaultValue(Names.DEFAULT) String queue,
    @DefaultValue(Names.DEFAULT) String type,
    @Nullable String policy,
    @Nullable PolicyText retry) {
  private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,249}");

  Rule {
    if ((topic == null) == (pattern == null)) {
      throw new IllegalArgumentException("give either a topic or a pattern");
    }
    topic = topic == null ? null : topic.strip();
    if (topic != null && !TOPIC.matcher(topic).matches()) {
      throw InvalidFieldException.of(
          "topic", topic, "is not a topic's name; for several, give a pattern");
    }
    pattern = pattern == null ? null : Pattern.compile(pattern.strip()).pattern();
    queue = Names.queue(queue);
    type = Names.type(type);
    policy = policy == null ? null : Names.policy(policy);
    if (retry != null) {
      retry.checkAsOverride();
    }
  }

  String regex() {
    return topic == null ? requireNonNull(pattern) : Pattern.quote(topic);
  }

  boolean retries() {
    return policy != null || retry != null;
  }
}
