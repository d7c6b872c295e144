package dev.reprise.policy;

import dev.reprise.internal.aws.AwsErrorCodes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A list of error names, in which {@code *} stands for any text and letter case is ignored. */
final class ErrorRule {
  /**
   * What the SDK for Java retries, and botobackoff. The codes are spelt out because a producer in
   * another language gives only those.
   */
  private static final List<String> AWS =
      List.of(
          AwsErrorCodes.RETRYABLE,
          "BandwidthLimitExceeded",
          "EC2ThrottledException",
          "ExpiredToken",
          "ExpiredTokenException",
          "PriorRequestNotComplete",
          "RequestTimeout",
          "RequestTimeoutException",
          "ServiceUnavailable",
          "SlowDown",
          "ThrottledException",
          "Throttling",
          "TransactionInProgressException",
          "ThrottlingException",
          "TooManyRequestsException",
          "ServiceUnavailableException",
          "RequestLimitExceeded",
          "RequestThrottled",
          "RequestThrottledException",
          "ProvisionedThroughputExceededException",
          "LimitExceededException",
          "EndpointConnectionError",
          "ConnectTimeoutError",
          "Unavailable",
          "InternalFailure",
          "InternalError");

  /** Marks of another list syntax, or of text pasted from a page. Either would match nothing. */
  private static final Pattern FOREIGN =
      Pattern.compile("[\\p{Z}\\p{Cf}\\p{Pi}\\p{Pf};|\\[\\]\"'`]");

  private final List<String> patterns = new ArrayList<>();
  private final @Nullable String text;

  ErrorRule(String field, @Nullable String list) {
    Set<String> entries = new LinkedHashSet<>();
    if (list != null && !list.equalsIgnoreCase(PolicyText.NOTHING)) {
      for (String entry : list.split(",", -1)) {
        if (!entry.isBlank()) {
          entries.add(check(field, entry.strip()));
        }
      }
    }
    entries.forEach(entry -> patterns.addAll(entry.equals("@aws") ? AWS : List.of(entry)));
    text = entries.isEmpty() ? null : String.join(",", entries);
  }

  private static String check(String field, String entry) {
    if (entry.equalsIgnoreCase("@aws")) {
      return "@aws";
    }
    if (entry.startsWith("@")) {
      throw InvalidFieldException.of(field, entry, "is not a known list; the only one is @aws");
    }
    if (entry.equalsIgnoreCase(PolicyText.NOTHING)) {
      throw new InvalidFieldException(field, "none stands for an empty list; give it alone");
    }
    if (FOREIGN.matcher(entry).find()) {
      throw InvalidFieldException.of(
          field, entry, "is not one name; put commas between names, no quotes, and * for a space");
    }
    return entry;
  }

  /** The list in its usual spelling, or null if it is empty. */
  @Nullable String text() {
    return text;
  }

  boolean isEmpty() {
    return text == null;
  }

  boolean matchesAny(List<String> names) {
    for (String pattern : patterns) {
      boolean wild = pattern.indexOf('*') >= 0;
      for (String name : names) {
        if (wild ? matches(pattern, name) : pattern.equalsIgnoreCase(name)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Goes back only to the latest star, so no pattern can take exponential time as a regex can. */
  private static boolean matches(String pattern, String name) {
    int p = 0;
    int n = 0;
    int afterStar = -1;
    int starReach = 0;
    while (n < name.length()) {
      if (p < pattern.length() && pattern.charAt(p) == '*') {
        afterStar = ++p;
        starReach = n;
      } else if (pattern.regionMatches(true, p, name, n, 1)) {
        p++;
        n++;
      } else if (afterStar >= 0) {
        p = afterStar;
        n = ++starReach;
      } else {
        return false;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == '*') {
      p++;
    }
    return p == pattern.length();
  }
}
