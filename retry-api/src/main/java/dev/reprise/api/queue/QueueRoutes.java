package dev.reprise.api.queue;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Versions;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/queues")
@io.swagger.v3.oas.annotations.tags.Tag(name = "Queues")
final class QueueRoutes {
  private final Queues queues;

  QueueRoutes(Queues queues) {
    this.queues = queues;
  }

  @Operation(summary = "List the queues with their counts")
  @GetMapping
  Page<QueueView> listQueues(Caller caller, @ParameterObject Paging paging) {
    return queues.list(caller, paging);
  }

  @Operation(summary = "Read a queue's counts and controls")
  @GetMapping("/{queue}")
  QueueView getQueue(Caller caller, @PathVariable String queue, HttpServletResponse response) {
    return tagged(queues.get(caller, queue), response);
  }

  @Operation(summary = "Pause or resume a queue, or set its policy, limits or breaker")
  @PatchMapping("/{queue}")
  QueueView changeQueue(
      Caller caller,
      @PathVariable String queue,
      @RequestBody QueuePatch patch,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch,
      HttpServletResponse response) {
    return tagged(queues.change(caller, queue, patch, ifMatch), response);
  }

  /** The tag covers the controls, and not the counts, which never stand still. */
  private static QueueView tagged(QueueView queue, HttpServletResponse response) {
    response.setHeader(HttpHeaders.ETAG, Versions.of(queue.controls()));
    return queue;
  }
}
