package dev.reprise.api.dlq;

import dev.reprise.api.http.HeaderJson;
import dev.reprise.api.job.Filter;
import dev.reprise.api.limit.Search;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.store.replay.BulkReplay;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bulk replay to start, or to try.
 *
 * @param filter all dead jobs if left out
 * @param selection from a dry run, in place of the filter
 * @param ratePerSecond as fast as workers take them if left out
 * @param autoPause false to carry on although most jobs fail again
 */
@Search
public record ReplayRequest(
    @Nullable Filter filter,
    @Nullable String selection,
    @Nullable Double ratePerSecond,
    @Nullable Boolean dryRun,
    @Nullable Boolean autoPause,
    @Nullable PolicyJson policy,
    @Nullable List<String> removeHeaders,
    @Nullable List<HeaderJson> setHeaders,
    @Nullable Map<String, String> setFields,
    @Nullable List<String> removeFields) {

  JobEdit edit() {
    return new JobEdit(
        null, null, setFields, removeFields, null, removeHeaders, setHeaders, policy);
  }

  BulkReplay.Throttle throttle() {
    return new ReplayPace(ratePerSecond, autoPause).over(new BulkReplay.Throttle(null, true));
  }
}
