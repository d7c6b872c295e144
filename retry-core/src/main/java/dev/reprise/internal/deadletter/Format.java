package dev.reprise.internal.deadletter;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The header in which each framework writes each fact about a failure. */
enum Format {
  SPRING(spring("kafka_dlt-original-", "kafka_dlt-exception-", "kafka_dlt-key-exception-")),
  SPRING_RETRY_TOPICS(spring("kafka_original-", "kafka_exception-", "kafka_key-exception-")),
  SPRING_CLOUD_STREAM(spring("x-original-", "x-exception-", null)),
  CONNECT(
      under(
          "__connect.errors.",
          Map.of(
              Fact.CONNECTOR, "connector.name",
              Fact.ERROR, "exception.class.name",
              Fact.MESSAGE, "exception.message",
              Fact.TRACE, "exception.stacktrace"))),
  STREAMS(
      under(
          "__streams.errors.",
          Map.of(Fact.ERROR, "exception", Fact.MESSAGE, "message", Fact.TRACE, "stacktrace"))),
  SMALLRYE(smallRye("dead-letter-"), smallRye("delayed-retry-")),
  SHARE_GROUP(under("__dlq.errors.", Map.of(Fact.GROUP, "group", Fact.MESSAGE, "message")));

  /** What a header can tell. */
  enum Fact {
    TOPIC,
    PARTITION,
    OFFSET,
    TIMESTAMP,
    TIMESTAMP_TYPE,
    GROUP,
    CONNECTOR,
    ERROR,
    CAUSE,
    MESSAGE,
    CAUSE_MESSAGE,
    TRACE,
    KEY_ERROR,
    KEY_MESSAGE,
    KEY_TRACE
  }

  /** Both of Spring Kafka's forms use this name, so it tells neither from the other. */
  private static final String SPRING_GROUP = "kafka_dlt-original-consumer-group";

  private static final Map<String, Format> BY_HEADER =
      Arrays.stream(values())
          .flatMap(format -> format.facts.keySet().stream().map(name -> Map.entry(name, format)))
          .filter(entry -> !entry.getKey().equals(SPRING_GROUP))
          .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));

  /** What else these frameworks write on a failed record. Some of it holds the old key or value. */
  private static final Set<String> UNREAD =
      Set.of(
          SPRING_GROUP,
          "kafka_deliveryAttempt",
          "retry_topic-attempts",
          "retry_topic-backoff-timestamp",
          "retry_topic-original-timestamp",
          "springDeserializerExceptionKey",
          "springDeserializerExceptionValue",
          "__connect.errors.class.name",
          "__connect.errors.stage",
          "__connect.errors.task.id",
          "__dlq.errors.delivery.count",
          "delayed-retry-count",
          "delayed-retry-first-processing-timestamp",
          "delayed-retry-original-timestamp",
          "deserialization-failure-cause",
          "deserialization-failure-data",
          "deserialization-failure-deserializer",
          "deserialization-failure-dlq",
          "deserialization-failure-key",
          "deserialization-failure-key-data",
          "deserialization-failure-reason",
          "deserialization-failure-topic",
          "deserialization-failure-value-data");

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable copy.
  private final Map<String, Fact> facts;

  Format(Map<Fact, String> headers) {
    this(headers, Map.of());
  }

  /** For a framework that writes the same facts under two sets of names. */
  Format(Map<Fact, String> headers, Map<Fact, String> others) {
    facts =
        Stream.concat(headers.entrySet().stream(), others.entrySet().stream())
            .collect(toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));
  }

  static @Nullable Format ofHeader(String name) {
    return BY_HEADER.get(name);
  }

  /** By whole names, since a user's own header may start as a framework's do. */
  static boolean isFrameworkHeader(String name) {
    return BY_HEADER.containsKey(name) || UNREAD.contains(name);
  }

  /** What each of this format's headers tells, by its name. */
  Map<String, Fact> facts() {
    return facts;
  }

  boolean hasBinaryNumbers() {
    return this == SPRING || this == SPRING_RETRY_TOPICS || this == SPRING_CLOUD_STREAM;
  }

  /** Whether each failure's headers go before those that the record had. */
  boolean prepends() {
    return this == SMALLRYE;
  }

  private static Map<Fact, String> spring(String origin, String error, @Nullable String keyError) {
    Map<Fact, String> headers =
        under(origin, Map.of(Fact.TIMESTAMP, "timestamp", Fact.TIMESTAMP_TYPE, "timestamp-type"));
    headers.put(Fact.GROUP, SPRING_GROUP);
    headers.put(Fact.ERROR, error + "fqcn");
    headers.put(Fact.CAUSE, error + "cause-fqcn");
    headers.put(Fact.MESSAGE, error + "message");
    headers.put(Fact.TRACE, error + "stacktrace");
    if (keyError != null) {
      headers.put(Fact.KEY_ERROR, keyError + "fqcn");
      headers.put(Fact.KEY_MESSAGE, keyError + "message");
      headers.put(Fact.KEY_TRACE, keyError + "stacktrace");
    }
    return headers;
  }

  private static Map<Fact, String> smallRye(String prefix) {
    return under(
        prefix,
        Map.of(
            Fact.ERROR, "exception-class-name",
            Fact.MESSAGE, "reason",
            Fact.CAUSE, "cause-class-name",
            Fact.CAUSE_MESSAGE, "cause"));
  }

  /** The names under one prefix: the origin's three, which all frameworks share, and the rest. */
  private static Map<Fact, String> under(String prefix, Map<Fact, String> rest) {
    Map<Fact, String> headers = new EnumMap<>(rest);
    headers.putAll(Map.of(Fact.TOPIC, "topic", Fact.PARTITION, "partition", Fact.OFFSET, "offset"));
    headers.replaceAll((fact, name) -> prefix + name);
    return headers;
  }
}
