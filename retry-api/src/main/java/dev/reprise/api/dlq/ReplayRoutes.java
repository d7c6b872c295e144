package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Versions;
import dev.reprise.api.job.JobDetail;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.UriComponentsBuilder;

@RestController
@RequestMapping("/v1")
@io.swagger.v3.oas.annotations.tags.Tag(name = "Replays")
final class ReplayRoutes {
  private static final String JOB = "/queues/{queue}/jobs/{id}";
  private static final String REPLAY = "/dlq/replays/{id}";

  private final JobReplays single;
  private final ReplayStarts starts;
  private final ReplayControls controls;

  ReplayRoutes(JobReplays single, ReplayStarts starts, ReplayControls controls) {
    this.single = single;
    this.starts = starts;
    this.controls = controls;
  }

  @Operation(summary = "Replay a dead or cancelled job, edited if need be")
  @PostMapping(JOB + "/replay")
  JobDetail replayJob(
      Caller caller,
      @PathVariable String queue,
      @PathVariable String id,
      @RequestBody(required = false) @Nullable JobEdit edit,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch,
      @RequestHeader(name = RepeatedCalls.HEADER, required = false) @Nullable String key) {
    return single.replay(caller, queue, id, requireNonNullElse(edit, JobEdit.NONE), ifMatch, key);
  }

  @Operation(summary = "Read an edited job as it was accepted")
  @GetMapping(JOB + "/original")
  JobReplays.OriginalJob getOriginalJob(
      Caller caller, @PathVariable String queue, @PathVariable String id) {
    return single.original(caller, queue, id);
  }

  @Operation(summary = "Start a bulk replay, or try one")
  @ApiResponse(
      responseCode = "200",
      description = "A dry run",
      content = @Content(schema = @Schema(implementation = ReplayPreview.class)))
  @ApiResponse(
      responseCode = "201",
      description = "Started",
      content = @Content(schema = @Schema(implementation = ReplayView.class)))
  @PostMapping("/dlq/replays")
  ResponseEntity<Object> startReplay(
      Caller caller,
      @RequestBody ReplayRequest request,
      @RequestHeader(name = RepeatedCalls.HEADER, required = false) @Nullable String key,
      UriComponentsBuilder base) {
    if (Boolean.TRUE.equals(request.dryRun())) {
      return ResponseEntity.ok(starts.preview(caller, request));
    }
    ReplayView replay = starts.start(caller, request, key);
    return ResponseEntity.created(base.path("/v1" + REPLAY).build(replay.id())).body(replay);
  }

  @Operation(summary = "List bulk replays, newest first")
  @GetMapping("/dlq/replays")
  Page<ReplayView> listReplays(Caller caller, @ParameterObject Paging paging) {
    return controls.list(caller, paging);
  }

  @Operation(summary = "Read a bulk replay's progress")
  @GetMapping(REPLAY)
  ReplayView getReplay(Caller caller, @PathVariable long id, HttpServletResponse response) {
    ReplayView replay = controls.get(caller, id);
    response.setHeader(HttpHeaders.ETAG, Versions.of(replay.version()));
    return replay;
  }

  @Operation(summary = "Pause a bulk replay")
  @PostMapping(REPLAY + "/pause")
  ReplayView pauseReplay(
      Caller caller,
      @PathVariable long id,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
    return controls.pause(caller, id, ifMatch);
  }

  @Operation(summary = "Resume a bulk replay, or change its rate")
  @PostMapping(REPLAY + "/resume")
  ReplayView resumeReplay(
      Caller caller,
      @PathVariable long id,
      @RequestBody(required = false) @Nullable ReplayPace pace,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
    return controls.resume(caller, id, requireNonNullElse(pace, ReplayPace.UNCHANGED), ifMatch);
  }

  @Operation(summary = "Cancel a bulk replay; the jobs that it has not come to stay dead")
  @PostMapping(REPLAY + "/cancel")
  ReplayView cancelReplay(
      Caller caller,
      @PathVariable long id,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
    return controls.cancel(caller, id, ifMatch);
  }
}
