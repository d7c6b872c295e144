package dev.reprise.policy;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A policy as headers and REST give it: not yet parsed, and null where a field was left out. The
 * deadline and the error rules may be {@code none}, which clears what a base policy has.
 */
public record PolicyText(
    @Nullable String backoff,
    @Nullable String jitter,
    @Nullable String maxAttempts,
    @Nullable String deadline,
    @Nullable String timeout,
    @Nullable String retryOn,
    @Nullable String abortOn,
    @Nullable String ignore) {

  /** The most characters in one field. */
  public static final int MAX_LENGTH = 4096;

  public static final PolicyText NONE =
      new PolicyText(null, null, null, null, null, null, null, null);

  static final String NOTHING = "none";

  private static final List<String> FIELDS =
      List.of(
          "backoff",
          "jitter",
          "maxAttempts",
          "deadline",
          "timeout",
          "retryOn",
          "abortOn",
          "ignore");

  /**
   * Trims each field, and turns tabs, line ends and no-break spaces into plain spaces.
   *
   * @throws InvalidFieldException if a field is too long or holds another control character
   */
  public PolicyText {
    backoff = clean("backoff", backoff);
    jitter = clean("jitter", jitter);
    maxAttempts = clean("maxAttempts", maxAttempts);
    deadline = clean("deadline", deadline);
    timeout = clean("timeout", timeout);
    retryOn = clean("retryOn", retryOn);
    abortOn = clean("abortOn", abortOn);
    ignore = clean("ignore", ignore);
  }

  /** These fields, with those of {@code base} where they are left out. */
  public PolicyText over(PolicyText base) {
    if (base.equals(NONE)) {
      return this;
    }
    @Nullable String[] merged = values();
    @Nullable String[] defaults = base.values();
    for (int i = 0; i < merged.length; i++) {
      if (merged[i] == null) {
        merged[i] = defaults[i];
      }
    }
    return of(merged);
  }

  PolicyText withoutTimeout() {
    return new PolicyText(backoff, jitter, maxAttempts, deadline, null, retryOn, abortOn, ignore);
  }

  /** Throws {@link InvalidFieldException} if these fields would make no policy over any base. */
  public void checkAsOverride() {
    // The base's deadline may be what allows unlimited attempts.
    RetryPolicy.parse(over(decode("deadline=1d")));
  }

  /** The given fields as lines of {@code name=value}, for storage. No field holds a line end. */
  public String encode() {
    StringJoiner lines = new StringJoiner("\n");
    @Nullable String[] values = values();
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        lines.add(FIELDS.get(i) + "=" + values[i]);
      }
    }
    return lines.toString();
  }

  /**
   * The reverse of {@link #encode}.
   *
   * @throws InvalidFieldException if the text is not a stored policy
   */
  public static PolicyText decode(String encoded) {
    @Nullable String[] values = new String[FIELDS.size()];
    for (String line : encoded.lines().toList()) {
      int equals = line.indexOf('=');
      int index = equals < 0 ? -1 : FIELDS.indexOf(line.substring(0, equals));
      if (index < 0) {
        throw InvalidFieldException.of("policy", line, "is not a field of a stored policy");
      }
      values[index] = line.substring(equals + 1);
    }
    return of(values);
  }

  private @Nullable String[] values() {
    return new @Nullable String[] {
      backoff, jitter, maxAttempts, deadline, timeout, retryOn, abortOn, ignore
    };
  }

  private static PolicyText of(@Nullable String[] v) {
    return new PolicyText(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
  }

  private static @Nullable String clean(String field, @Nullable String value) {
    if (value == null) {
      return null;
    }
    if (value.length() > MAX_LENGTH) {
      throw new InvalidFieldException(field, "is longer than " + MAX_LENGTH + " characters");
    }
    String text = value.strip();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\r' || c == '\t' || (c != ' ' && Character.isSpaceChar(c))) {
        text = text.replace(c, ' ');
      } else if (Character.isISOControl(c)) {
        throw InvalidFieldException.of(field, value, "holds a control character; remove it");
      }
    }
    return text.strip();
  }
}
