package dev.reprise.api.job;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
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
@io.swagger.v3.oas.annotations.tags.Tag(name = "Jobs")
final class JobRoutes {
  private static final String JOB = "/queues/{queue}/jobs/{id}";

  private final Submissions submissions;
  private final JobReads reads;
  private final JobActions actions;

  JobRoutes(Submissions submissions, JobReads reads, JobActions actions) {
    this.submissions = submissions;
    this.reads = reads;
    this.actions = actions;
  }

  @Operation(summary = "Submit a failed job: 201 if it is new, 200 if it is a repeat")
  @PostMapping("/queues/{queue}/jobs")
  ResponseEntity<JobDetail> submitJob(
      Caller caller,
      @PathVariable String queue,
      @RequestBody Submission job,
      UriComponentsBuilder base) {
    Submissions.Receipt receipt = submissions.submit(caller, queue, job);
    JobDetail stored = reads.get(caller, queue, receipt.id());
    return ResponseEntity.status(receipt.created() ? HttpStatus.CREATED : HttpStatus.OK)
        .location(base.path("/v1" + JOB).build(stored.job().queue(), receipt.id()))
        .body(stored);
  }

  @Operation(summary = "List jobs, the last accepted first")
  @GetMapping("/jobs")
  Page<ListedJob> listJobs(
      Caller caller, @ParameterObject Filter filter, @ParameterObject Paging paging) {
    return reads.list(caller, filter, paging);
  }

  @Operation(summary = "Read a job with its bytes")
  @GetMapping(JOB)
  JobDetail getJob(
      Caller caller,
      @PathVariable String queue,
      @PathVariable String id,
      HttpServletResponse response) {
    JobDetail job = reads.get(caller, queue, id);
    response.setHeader(HttpHeaders.ETAG, job.job().version());
    return job;
  }

  @Operation(summary = "List a job's attempts, oldest first")
  @GetMapping(JOB + "/attempts")
  Page<AttemptView> listAttempts(
      Caller caller,
      @PathVariable String queue,
      @PathVariable String id,
      @ParameterObject Paging paging) {
    return reads.attempts(caller, queue, id, paging);
  }

  @Operation(summary = "Cancel an unfinished job")
  @PostMapping(JOB + "/cancel")
  JobDetail cancelJob(
      Caller caller,
      @PathVariable String queue,
      @PathVariable String id,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
    return actions.cancel(caller, queue, id, ifMatch);
  }

  @Operation(summary = "Make a waiting job due now")
  @PostMapping(JOB + "/run-now")
  JobDetail runJobNow(
      Caller caller,
      @PathVariable String queue,
      @PathVariable String id,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
    return actions.runNow(caller, queue, id, ifMatch);
  }
}
