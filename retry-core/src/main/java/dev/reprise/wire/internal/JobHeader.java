package dev.reprise.wire.internal;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.reprise.policy.InvalidFieldException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The headers that steer a job on the intake topic. */
enum JobHeader {
  QUEUE,
  TYPE,
  ID,
  POLICY,
  BACKOFF,
  JITTER,
  MAX_ATTEMPTS,
  DEADLINE,
  TIMEOUT,
  RETRY_ON,
  ABORT_ON,
  IGNORE,
  ERROR,
  ERROR_MESSAGE,
  ERROR_STACK,
  ERROR_PERMANENT,
  ATTEMPTS_MADE,
  NOT_BEFORE,
  TAGS,
  THEN,
  ORDERED,
  ORIGIN;

  private static final String PREFIX = "reprise-";
  private static final Map<String, JobHeader> BY_NAME =
      Arrays.stream(values()).collect(toMap(JobHeader::headerName, header -> header));

  private final String headerName = PREFIX + name().toLowerCase(Locale.ROOT).replace('_', '-');

  String headerName() {
    return headerName;
  }

  static boolean isReserved(String name) {
    return name.stripLeading().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  static @Nullable JobHeader named(String name) {
    JobHeader exact = BY_NAME.get(name);
    return exact != null ? exact : BY_NAME.get(name.strip().toLowerCase(Locale.ROOT));
  }

  /** The error for a reserved name that is none of ours. */
  static InvalidFieldException unknown(String name) {
    String known =
        Arrays.stream(values())
            .map(header -> header.headerName.substring(PREFIX.length()))
            .collect(joining(", "));
    String rest = name.strip().substring(PREFIX.length()).toLowerCase(Locale.ROOT);
    return new InvalidFieldException(
        InvalidFieldException.excerpt(rest),
        "is not a known header; remove it, or follow " + PREFIX + " with one of " + known);
  }
}
