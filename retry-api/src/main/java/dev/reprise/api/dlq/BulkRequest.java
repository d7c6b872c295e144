package dev.reprise.api.dlq;

import dev.reprise.api.job.Filter;
import dev.reprise.api.limit.Search;
import dev.reprise.policy.InvalidFieldException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Which jobs to discard, cancel or erase.
 *
 * @param selection from a dry run, in place of the filter
 * @param all must be true where the filter is empty
 */
@Search
public record BulkRequest(
    @Nullable Filter filter,
    @Nullable String selection,
    @Nullable Boolean dryRun,
    @Nullable Boolean all) {

  boolean isDryRun() {
    return Boolean.TRUE.equals(dryRun);
  }

  /** Refuses to act on every job unless that was confirmed. */
  void checkConfirmed() {
    if (!isDryRun()
        && selection == null
        && !Boolean.TRUE.equals(all)
        && (filter == null
            || JsonMapper.shared().valueToTree(filter).propertyNames().stream()
                .allMatch("state"::equals))) {
      throw new InvalidFieldException(
          "filter", "would select every job; narrow it, or confirm with \"all\": true");
    }
  }
}
