package dev.reprise.api.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.reprise.policy.Failure;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why an attempt failed. A viewer gets only the name. */
public record ErrorJson(
    @Nullable String name,
    @Nullable String message,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String stackTrace) {

  static @Nullable ErrorJson of(@Nullable Failure failure, boolean withText) {
    if (failure == null) {
      return null;
    }
    return withText
        ? new ErrorJson(failure.name(), failure.message(), failure.stackTrace())
        : new ErrorJson(failure.name(), null, null);
  }

  /** As in the header, the name may be several with commas between. */
  Failure toFailure() {
    List<String> names =
        Arrays.stream(requireNonNullElse(name, "").split(",", -1))
            .map(String::strip)
            .filter(part -> !part.isEmpty())
            .limit(Failure.MAX_NAMES)
            .toList();
    return new Failure(
        names.isEmpty() ? Failure.UNNAMED : names.getFirst(),
        names,
        message,
        stackTrace,
        Failure.Verdict.RETRYABLE,
        null,
        null);
  }
}
