package dev.reprise.wire.internal;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of one installation's topics and consumer groups. */
public record Topics(String prefix) {
  public static final String DEFAULT_PREFIX = "reprise";

  /** The placeholder that reads the prefix from a Spring application's properties. */
  public static final String PREFIX_PROPERTY = "${reprise.topic-prefix:" + DEFAULT_PREFIX + "}";

  private static final Pattern PREFIX = Pattern.compile("[A-Za-z0-9._-]{1,100}");
  private static final Pattern SLOTS = Pattern.compile("-slots-(\\d{1,7})$");

  public Topics {
    if (!PREFIX.matcher(prefix).matches()) {
      throw new IllegalArgumentException(
          "The topic prefix must be 1 to 100 letters, digits, '.', '-' or '_'");
    }
  }

  public String jobs() {
    return prefix + ".jobs";
  }

  public String outcomes() {
    return prefix + ".outcomes";
  }

  public String dlq() {
    return prefix + ".dlq";
  }

  public String control() {
    return prefix + ".control";
  }

  public String tier(String queue, Tier tier) {
    return prefix + ".retry." + queue + "." + tier.label();
  }

  public List<String> tiers(String queue) {
    return Arrays.stream(Tier.values()).map(tier -> tier(queue, tier)).toList();
  }

  /** A regular expression for the names of all these topics. */
  public String regex() {
    return Pattern.quote(prefix) + "\\.(?:jobs|outcomes|dlq|control|retry\\..+)";
  }

  /** The schedulers' group for one of the things that they read. */
  public String schedulerGroup(String reading) {
    return prefix + ".scheduler." + reading;
  }

  public String workerGroup(String queue) {
    return prefix + ".worker." + queue;
  }

  /** The queue whose workers form this group, if they do. */
  public Optional<String> queueOfGroup(String group) {
    String start = workerGroup("");
    return group.startsWith(start)
        ? Optional.of(group.substring(start.length()))
        : Optional.empty();
  }

  /**
   * A client id that tells schedulers that its worker follows the pulse, and has this many slots.
   */
  public static String clientId(String name, int slots) {
    return name + "-pulse-slots-" + slots;
  }

  /** Whether the worker holds jobs until they are due, and so may be sent them a little early. */
  public static boolean followsPulse(String clientId) {
    return clientId.contains("-pulse-slots-");
  }

  /** The attempts that the worker can run at once, if its client id says. */
  public static OptionalInt slotsOf(String clientId) {
    Matcher slots = SLOTS.matcher(clientId);
    return slots.find() ? OptionalInt.of(Integer.parseInt(slots.group(1))) : OptionalInt.empty();
  }
}
