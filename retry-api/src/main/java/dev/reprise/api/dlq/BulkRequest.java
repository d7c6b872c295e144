package dev.reprise.api.dlq;

import dev.reprise.api.job.Filter;
import dev.reprise.api.limit.Search;
import dev.reprise.policy.InvalidFieldException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to discard or cancel.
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

  /**
   * Refuses to act on every job unless that was confirmed.
   *
   * @param fields those that narrow the selection
   */
  void checkConfirmed(Collection<String> fields) {
    if (!isDryRun()
        && selection == null
        && !Boolean.TRUE.equals(all)
        && fields.stream().allMatch("state"::equals)) {
      throw new InvalidFieldException(
          "filter", "would select every job; narrow it, or confirm with \"all\": true");
    }
  }
}
