package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.job.Filter;
import dev.reprise.api.job.ListedJob;
import dev.reprise.api.limit.Export;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1")
@io.swagger.v3.oas.annotations.tags.Tag(name = "DLQ")
final class DlqRoutes {
  private final DlqReads reads;
  private final Exports exports;
  private final Discards discards;
  private final Cancellations cancellations;
  private final ScanSteps scans;
  private final Erasures erasures;

  DlqRoutes(
      DlqReads reads,
      Exports exports,
      Discards discards,
      Cancellations cancellations,
      ScanSteps scans,
      Erasures erasures) {
    this.erasures = erasures;
    this.scans = scans;
    this.reads = reads;
    this.exports = exports;
    this.discards = discards;
    this.cancellations = cancellations;
  }

  @Operation(summary = "List dead jobs, the latest death first")
  @GetMapping("/dlq")
  Page<ListedJob> listDeadJobs(
      Caller caller, @ParameterObject Filter filter, @ParameterObject Paging paging) {
    return reads.list(caller, filter, paging);
  }

  @Operation(summary = "Count dead jobs by queue, type and cause, the largest group first")
  @GetMapping("/dlq/groups")
  Page<GroupView> listGroups(
      Caller caller,
      @ParameterObject Filter filter,
      @RequestParam @Nullable String selection,
      @ParameterObject Paging paging) {
    return reads.groups(caller, filter, selection, paging);
  }

  @Operation(summary = "Stream dead jobs with their bytes and histories, as JSON Lines")
  @Export
  @GetMapping("/dlq/export")
  void exportDeadJobs(
      Caller caller,
      @ParameterObject Filter filter,
      @RequestParam @Nullable String selection,
      HttpServletResponse response)
      throws IOException {
    exports.export(caller, filter, selection, response);
  }

  @Operation(summary = "Start a scan that makes a selection, or go on with one, for about a second")
  @PostMapping("/scans")
  ScanView scanJobs(Caller caller, @RequestBody ScanRequest request) {
    return scans.step(caller, request);
  }

  @Operation(summary = "Delete dead jobs for good")
  @PostMapping("/dlq/discard")
  BulkResult discardDeadJobs(
      Caller caller,
      @RequestBody BulkRequest request,
      @RequestHeader(name = RepeatedCalls.HEADER, required = false) @Nullable String key) {
    return discards.discard(caller, request, key);
  }

  @Operation(summary = "Delete jobs in any state, with all that they left")
  @PostMapping("/jobs/erase")
  BulkResult eraseJobs(
      Caller caller,
      @RequestBody BulkRequest request,
      @RequestHeader(name = RepeatedCalls.HEADER, required = false) @Nullable String key) {
    return erasures.erase(caller, request, key);
  }

  @Operation(summary = "Cancel the unfinished jobs that match a filter or a selection")
  @PostMapping("/jobs/cancel")
  BulkResult cancelJobs(
      Caller caller,
      @RequestBody BulkRequest request,
      @RequestHeader(name = RepeatedCalls.HEADER, required = false) @Nullable String key) {
    return cancellations.cancel(caller, request, key);
  }
}
