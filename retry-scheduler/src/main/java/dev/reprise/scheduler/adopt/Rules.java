package dev.reprise.scheduler.adopt;

import static java.util.stream.Collectors.joining;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.internal.Topics;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.core.env.Environment;

/** Which topics are adopted, and by which rule. */
final class Rules {
  private final List<Rule> rules;
  private final Pattern own;

  /** Throws for a rule that cannot be used, or has a key that means nothing. */
  Rules(Environment environment, Topics topics) {
    var strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT);
    rules =
        Binder.get(environment)
            .bind("reprise.adopt", Bindable.listOf(Rule.class), strict)
            .orElseGet(List::of);
    own = Pattern.compile("__.*|" + topics.regex());
    for (Rule rule : rules) {
      if (rule.topic() != null && isOwn(rule.topic())) {
        throw InvalidFieldException.of(
            "reprise.adopt", rule.topic(), "belongs to Reprise or to Kafka, and cannot be adopted");
      }
    }
  }

  boolean isEmpty() {
    return rules.isEmpty();
  }

  /** Whether the topic is Reprise's or Kafka's. Each adopted death notice would cause another. */
  boolean isOwn(String topic) {
    return own.matcher(topic).matches();
  }

  Pattern topics() {
    String any = rules.stream().map(rule -> "(?:" + rule.regex() + ")").collect(joining("|"));
    return Pattern.compile("(?!(?:" + own + ")$)(?:" + any + ")");
  }

  /** The first rule that matches one of the {@link #topics}. */
  Rule of(String topic) {
    return rules.stream().filter(rule -> topic.matches(rule.regex())).findFirst().orElseThrow();
  }
}
