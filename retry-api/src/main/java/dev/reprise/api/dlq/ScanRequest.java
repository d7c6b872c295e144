package dev.reprise.api.dlq;

import dev.reprise.api.job.Filter;
import dev.reprise.api.limit.Search;
import org.jspecify.annotations.Nullable;

/**
 * A scan to start, or to go on with.
 *
 * @param among {@code dead}, {@code unfinished} or {@code all}; required at the start
 * @param selection from the scan's last answer, in place of the other fields
 */
@Search
record ScanRequest(@Nullable Filter filter, @Nullable String among, @Nullable String selection) {}
