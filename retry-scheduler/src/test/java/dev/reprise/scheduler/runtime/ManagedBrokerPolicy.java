package dev.reprise.scheduler.runtime;

import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses topics as managed brokers do, by the start of their names, and never says for what. */
public final class ManagedBrokerPolicy implements CreateTopicPolicy, AlterConfigPolicy {
  /** These may have records of 8 MB at most, and two of our settings not at all. */
  static final String LIMITED = "limited";

  /** These may not be created. */
  static final String FORBIDDEN = "forbidden";

  static final String REFUSAL = "The request does not satisfy the policy";

  @Override
  public void validate(CreateTopicPolicy.RequestMetadata request) {
    check(request.topic(), request.configs());
  }

  @Override
  public void validate(AlterConfigPolicy.RequestMetadata request) {
    check(request.resource().name(), request.configs());
  }

  private static void check(String topic, Map<String, String> settings) {
    boolean beyondLimits =
        settings.containsKey("unclean.leader.election.enable")
            || settings.containsKey("retention.bytes")
            || Integer.parseInt(settings.getOrDefault("max.message.bytes", "0")) > 8 << 20;
    if (topic.startsWith(FORBIDDEN) || (topic.startsWith(LIMITED) && beyondLimits)) {
      throw new PolicyViolationException(REFUSAL);
    }
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
