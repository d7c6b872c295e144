package dev.reprise.api.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.reprise.api.http.Fields;
import dev.reprise.store.control.Controls;
import dev.reprise.wire.internal.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change to a queue's controls. A field that is left out stays as it is; null takes a policy or a
 * limit away.
 */
public final class QueuePatch {
  private static final int MAX_RATE = 1_000_000;

  /** A change to the breaker's settings. What is left out stays as it is. */
  public record BreakerPatch(
      @Nullable Boolean enabled,
      @Nullable Double failureRatio,
      @Nullable Integer minAttempts,
      @Nullable Double probesPerSecond,
      @Nullable Integer rampSeconds) {

    private BreakerPatch checked() {
      Fields.optional(failureRatio, n -> Fields.inRange("failureRatio", n, 0.01, 1));
      Fields.optional(minAttempts, n -> Fields.inRange("minAttempts", n, 1, 100_000));
      Fields.optional(probesPerSecond, n -> Fields.inRange("probesPerSecond", n, 0.001, 1000));
      Fields.optional(rampSeconds, n -> Fields.inRange("rampSeconds", n, 0, 3600));
      return this;
    }

    private Controls.Breaker applyTo(Controls.Breaker was) {
      return new Controls.Breaker(
          requireNonNullElse(enabled, was.enabled()),
          requireNonNullElse(failureRatio, was.failureRatio()),
          requireNonNullElse(minAttempts, was.minAttempts()),
          requireNonNullElse(probesPerSecond, was.probesPerSecond()),
          requireNonNullElse(rampSeconds, was.rampSeconds()));
    }
  }

  /** The fields that were given, by name. */
  private final Map<String, @Nullable Object> given = new LinkedHashMap<>();

  @JsonSetter(nulls = Nulls.FAIL)
  public void setPaused(boolean paused) {
    given.put("paused", paused);
  }

  public void setPolicy(@Nullable String policy) {
    given.put("policy", Fields.optional(policy, Names::policy));
  }

  public void setRatePerSecond(@Nullable Double rate) {
    given.put(
        "ratePerSecond",
        Fields.optional(rate, r -> Fields.inRange("ratePerSecond", r, 0.001, MAX_RATE)));
  }

  public void setMaxInFlight(@Nullable Integer cap) {
    given.put(
        "maxInFlight", Fields.optional(cap, c -> Fields.inRange("maxInFlight", c, 1, MAX_RATE)));
  }

  /** Null turns the breaker off. */
  public void setBreaker(@Nullable BreakerPatch breaker) {
    given.put(
        "breaker",
        breaker == null
            ? new BreakerPatch(false, null, null, null, null)
            : Fields.within("breaker", breaker::checked));
  }

  Map<String, @Nullable Object> given() {
    return given;
  }

  Controls applyTo(Controls was) {
    return new Controls(
        (Boolean) requireNonNull(given.getOrDefault("paused", was.paused())),
        (String) given.getOrDefault("policy", was.policy()),
        (Double) given.getOrDefault("ratePerSecond", was.ratePerSecond()),
        (Integer) given.getOrDefault("maxInFlight", was.maxInFlight()),
        given.get("breaker") instanceof BreakerPatch breaker
            ? breaker.applyTo(was.breaker())
            : was.breaker());
  }
}
