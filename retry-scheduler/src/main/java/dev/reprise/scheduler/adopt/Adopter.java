package dev.reprise.scheduler.adopt;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.internal.deadletter.DeadLetter;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.scheduler.intake.Intake;
import dev.reprise.scheduler.intake.Placeholders;
import dev.reprise.scheduler.runtime.BatchHandler;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.NewJob;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Makes a job of each record on the adopted topics. */
@Component
public final class Adopter implements BatchHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Adopter.class);

  /** Two topics may hold the same record at the same place, so an id starts with its topic. */
  private static final int TOPIC_IN_ID = 200;

  private static final Failure UNKNOWN_FORMAT =
      Failure.named("unknown-format", "no header in a known format says why the record failed");
  private static final Failure VALUE_MISSING =
      Failure.named(
          DeadLetter.VALUE_MISSING,
          "the dead letter points to a record that is gone, or may not be read");

  private final Rules rules;
  private final Sources sources;
  private final Intake intake;
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();

  Adopter(Environment environment, KafkaClients kafka, Intake intake) {
    this.intake = intake;
    rules = new Rules(environment, kafka.topics());
    sources = new Sources(kafka);
  }

  /** The names of the topics to adopt, if there are any. */
  public Optional<Pattern> topics() {
    return rules.isEmpty() ? Optional.empty() : Optional.of(rules.topics());
  }

  /** Small pointers may stand for large records, so each round stores what it has room to read. */
  @Override
  public void handle(List<ConsumerRecord<byte[], byte[]>> records) {
    Map<ConsumerRecord<byte[], byte[]>, DeadLetter> letters = new LinkedHashMap<>();
    records.forEach(record -> letters.put(record, DeadLetter.read(Payload.of(record))));
    Map<String, Rule> byTopic = new HashMap<>();
    while (!letters.isEmpty()) {
      Sources.Reading reading =
          sources.read(letters.values().stream().flatMap(this::pointer).toList());
      List<ConsumerRecord<byte[], byte[]>> ready =
          letters.entrySet().stream()
              .filter(each -> pointer(each.getValue()).noneMatch(reading.postponed()::contains))
              .map(Map.Entry::getKey)
              .toList();
      intake.accept(
          ready,
          (round, record) -> {
            DeadLetter letter = requireNonNull(letters.remove(record));
            Rule rule = byTopic.computeIfAbsent(record.topic(), rules::of);
            var source = letter.pointerOnly() ? reading.found().get(letter.origin()) : null;
            return admit(round, rule, record, letter, source);
          });
    }
  }

  @Override
  public void keepDead(ConsumerRecord<byte[], byte[]> record, String cause) {
    Payload submitted = asSubmitted(rules.of(record.topic()), record, Payload.of(record));
    intake.keepDead(record, submitted, id(record), cause);
  }

  /** The place of the record that must be read for this letter, if there is one. */
  private Stream<Origin> pointer(DeadLetter letter) {
    return Stream.ofNullable(letter.origin())
        .filter(origin -> letter.pointerOnly() && !rules.isOwn(origin.topic()));
  }

  private NewJob admit(
      Admission.Round round,
      Rule rule,
      ConsumerRecord<byte[], byte[]> record,
      DeadLetter letter,
      @Nullable ConsumerRecord<byte[], byte[]> source) {
    Payload own = Payload.of(record);
    Payload payload = source == null ? own : withHeadersOf(own, Payload.of(source));
    var largest = source == null || BoundedConsumer.isTooLarge(record) ? record : source;
    if (BoundedConsumer.isTooLarge(largest)) {
      return Placeholders.tooLarge(round, largest, asSubmitted(rule, record, payload), id(record));
    }
    BiFunction<@Nullable String, PolicyText, NewJob> job =
        (policyName, policy) ->
            round.admit(
                new JobRequest(
                    rule.queue(),
                    rule.type(),
                    null,
                    policyName,
                    policy,
                    letter.failure(),
                    1,
                    null,
                    List.of(record.topic()),
                    List.of(),
                    false,
                    letter.origin(),
                    payload),
                () -> id(record));
    Failure error = requireNonNullElse(letter.failure(), UNKNOWN_FORMAT);
    if (letter.pointerOnly() && source == null) {
      error = VALUE_MISSING;
    } else if (rule.retries()) {
      try {
        return job.apply(rule.policy(), requireNonNullElse(rule.retry(), PolicyText.NONE));
      } catch (InvalidFieldException e) {
        if (warnings.add(record.topic())) {
          LOG.warn(
              "Records of {} arrive dead instead of retrying: {}", record.topic(), e.getMessage());
        }
      }
    }
    return job.apply(null, PolicyText.NONE).dead(DeathReason.ADOPTED, error);
  }

  private static String id(ConsumerRecord<byte[], byte[]> record) {
    return Text.bounded(record.topic(), TOPIC_IN_ID) + "-" + Intake.derivedId(record);
  }

  /** For a job that a replay will read from its headers, where only the rule's may steer it. */
  private static Payload asSubmitted(
      Rule rule, ConsumerRecord<byte[], byte[]> record, Payload payload) {
    List<Header> headers = new ArrayList<>(payload.headers());
    headers.removeIf(header -> JobRequest.isReserved(header.name()));
    headers.add(Header.of("reprise-queue", rule.queue()));
    headers.add(Header.of("reprise-type", rule.type()));
    headers.add(Header.of("reprise-tags", record.topic()));
    return new Payload(payload.key(), payload.value(), headers);
  }

  private static Payload withHeadersOf(Payload pointer, Payload source) {
    List<Header> headers = new ArrayList<>(source.headers());
    headers.addAll(pointer.headers());
    return new Payload(source.key(), source.value(), headers);
  }
}
