package dev.reprise.policy;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Map;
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

  public static final PolicyText NONE = of(Map.of());

  static final String NOTHING = "none";

  /**
   * Trims each field, and turns tabs, line ends and no-break spaces into plain spaces.
   *
   * @throws InvalidFieldException if a field is too long or holds another control character
   */
  public PolicyText {
    backoff = clean(PolicyField.BACKOFF.label, backoff);
    jitter = clean(PolicyField.JITTER.label, jitter);
    maxAttempts = clean(PolicyField.MAX_ATTEMPTS.label, maxAttempts);
    deadline = clean(PolicyField.DEADLINE.label, deadline);
    timeout = clean(PolicyField.TIMEOUT.label, timeout);
    retryOn = clean(PolicyField.RETRY_ON.label, retryOn);
    abortOn = clean(PolicyField.ABORT_ON.label, abortOn);
    ignore = clean(PolicyField.IGNORE.label, ignore);
  }

  /** These fields, with those of {@code base} where they are left out. */
  public PolicyText over(PolicyText base) {
    if (base.equals(NONE)) {
      return this;
    }
    Map<PolicyField, String> merged = base.fields();
    merged.putAll(fields());
    return of(merged);
  }

  PolicyText without(PolicyField field) {
    Map<PolicyField, String> rest = fields();
    rest.remove(field);
    return of(rest);
  }

  /** Throws {@link InvalidFieldException} if these fields would make no policy over any base. */
  public void checkAsOverride() {
    // The base's deadline may be what allows unlimited attempts.
    RetryPolicy.parse(over(decode("deadline=1d")));
  }

  /** The given fields as lines of {@code name=value}, for storage. No field holds a line end. */
  public String encode() {
    StringJoiner lines = new StringJoiner("\n");
    fields().forEach((field, value) -> lines.add(field.label + "=" + value));
    return lines.toString();
  }

  /**
   * The reverse of {@link #encode}.
   *
   * @throws InvalidFieldException if the text is not a stored policy
   */
  public static PolicyText decode(String encoded) {
    Map<PolicyField, String> fields = new EnumMap<>(PolicyField.class);
    for (String line : encoded.lines().toList()) {
      PolicyField field =
          Arrays.stream(PolicyField.values())
              .filter(known -> line.startsWith(known.label + "="))
              .findFirst()
              .orElseThrow(() ->
                  InvalidFieldException.of("policy", line, "is not a field of a stored policy"));
      fields.put(field, line.substring(field.label.length() + 1));
    }
    return of(fields);
  }

  /** The fields that are given, in their order; a mutable map. */
  Map<PolicyField, String> fields() {
    Iterator<@Nullable String> values =
        Arrays.<@Nullable String>asList(
                backoff, jitter, maxAttempts, deadline, timeout, retryOn, abortOn, ignore)
            .iterator();
    Map<PolicyField, String> fields = new EnumMap<>(PolicyField.class);
    for (PolicyField field : PolicyField.values()) {
      String value = values.next();
      if (value != null) {
        fields.put(field, value);
      }
    }
    return fields;
  }

  static PolicyText of(Map<PolicyField, String> fields) {
    return new PolicyText(
        fields.get(PolicyField.BACKOFF),
        fields.get(PolicyField.JITTER),
        fields.get(PolicyField.MAX_ATTEMPTS),
        fields.get(PolicyField.DEADLINE),
        fields.get(PolicyField.TIMEOUT),
        fields.get(PolicyField.RETRY_ON),
        fields.get(PolicyField.ABORT_ON),
        fields.get(PolicyField.IGNORE));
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
