package dev.reprise.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.reprise.policy.Failure;
import dev.reprise.policy.Failure.Verdict;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.internal.Moment;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sorts one record's headers into ours and the user's, and reads a job from them. */
final class JobReader {
  private final Payload record;
  private final Map<JobHeader, Header> ours = new EnumMap<>(JobHeader.class);
  private final List<Header> users = new ArrayList<>();
  private @Nullable String unknown;

  JobReader(Payload record) {
    this.record = record;
    Iterator<Header> decoded = JsonHeaders.decoded(record.headers()).iterator();
    for (Header header : record.headers()) {
      Header meant = decoded.next();
      JobHeader known = JobHeader.named(header.name());
      if (known != null) {
        ours.put(known, meant);
      } else if (JobHeader.isReserved(header.name())) {
        unknown = header.name();
      } else {
        users.add(header);
      }
    }
  }

  JobRequest read() {
    if (unknown != null) {
      throw JobHeader.unknown(unknown);
    }
    JobRequest.checkCount("headers", users.size(), JobRequest.MAX_HEADERS);
    String notBefore = text(JobHeader.NOT_BEFORE);
    return new JobRequest(
        requireNonNullElse(text(JobHeader.QUEUE), Names.DEFAULT),
        requireNonNullElse(text(JobHeader.TYPE), Names.DEFAULT),
        text(JobHeader.ID),
        text(JobHeader.POLICY),
        new PolicyText(
            text(JobHeader.BACKOFF),
            text(JobHeader.JITTER),
            text(JobHeader.MAX_ATTEMPTS),
            text(JobHeader.DEADLINE),
            text(JobHeader.TIMEOUT),
            text(JobHeader.RETRY_ON),
            text(JobHeader.ABORT_ON),
            text(JobHeader.IGNORE)),
        failure(),
        attemptsMade(),
        notBefore == null ? null : Moment.parse("notBefore", notBefore),
        list(JobHeader.TAGS),
        list(JobHeader.THEN),
        flag("ordered", text(JobHeader.ORDERED)),
        origin(),
        new Payload(record.key(), record.value(), users));
  }

  JobRequest salvage() {
    return new JobRequest(
        requireNonNullElse(ifValid(JobHeader.QUEUE, Names::queue), Names.DEFAULT),
        requireNonNullElse(ifValid(JobHeader.TYPE, Names::type), Names.DEFAULT),
        ifValid(JobHeader.ID, Names::id),
        null,
        PolicyText.NONE,
        null,
        1,
        null,
        List.of(),
        List.of(),
        false,
        null,
        record);
  }

  private @Nullable String ifValid(JobHeader header, UnaryOperator<String> check) {
    String text = text(header);
    try {
      return text == null ? null : check.apply(text);
    } catch (InvalidFieldException e) {
      return null;
    }
  }

  private @Nullable Failure failure() {
    List<String> names = list(JobHeader.ERROR);
    String message = text(JobHeader.ERROR_MESSAGE);
    String stack = text(JobHeader.ERROR_STACK);
    String permanent = text(JobHeader.ERROR_PERMANENT);
    Verdict verdict =
        permanent != null && permanent.strip().equalsIgnoreCase(JobWriter.UNLESS_LISTED)
            ? Verdict.PERMANENT_UNLESS_LISTED
            : flag("errorPermanent", permanent) ? Verdict.PERMANENT : Verdict.RETRYABLE;
    if (names.isEmpty() && message == null && stack == null && verdict == Verdict.RETRYABLE) {
      return null;
    }
    return new Failure(
        names.isEmpty() ? Failure.UNNAMED : names.getFirst(),
        names,
        message == null ? null : message.strip(),
        stack,
        verdict,
        null,
        null);
  }

  private int attemptsMade() {
    String text = text(JobHeader.ATTEMPTS_MADE);
    try {
      return text == null ? 1 : Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw JobRequest.badAttemptsMade(requireNonNullElse(text, ""));
    }
  }

  private @Nullable Origin origin() {
    String json = text(JobHeader.ORIGIN);
    try {
      return json == null ? null : Origins.fromJson(json.getBytes(UTF_8));
    } catch (WireFormatException e) {
      throw new InvalidFieldException(
          "origin", "must be JSON like {\"topic\": \"orders\", \"partition\": 0, \"offset\": 42}");
    }
  }

  private static boolean flag(String field, @Nullable String text) {
    if (text == null) {
      return false;
    }
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw InvalidFieldException.of(field, text, "must be true or false");
    };
  }

  private List<String> list(JobHeader header) {
    String text = text(header);
    if (text == null) {
      return List.of();
    }
    return Arrays.stream(text.split(",", -1))
        .map(String::strip)
        .filter(not(String::isEmpty))
        .toList();
  }

  /** Null where the header is absent. One with a null value counts as empty. */
  private @Nullable String text(JobHeader name) {
    Header header = ours.get(name);
    return header == null ? null : requireNonNullElse(header.text(), "");
  }
}
