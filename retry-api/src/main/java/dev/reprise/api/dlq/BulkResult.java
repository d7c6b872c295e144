package dev.reprise.api.dlq;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a bulk discard, cancel or erasure.
 *
 * @param matched the jobs that were changed, or in a dry run would be
 * @param notApplicable the jobs that a filter of their content could not be applied to
 * @param selection of a dry run: stands for just the jobs that it counted
 */
public record BulkResult(
    boolean dryRun,
    long matched,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long notApplicable,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String selection) {}
