package dev.reprise.api.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import tools.jackson.databind.json.JsonMapper;

/** Answers every failed REST call with a problem. */
@Component
@ControllerAdvice
public final class ProblemWriter {
  private final JsonMapper json;

  ProblemWriter(JsonMapper json) {
    this.json = json;
  }

  public void write(HttpServletResponse response, HttpStatus status, String detail)
      throws IOException {
    write(response, ProblemDetail.forStatusAndDetail(status, detail));
  }

  @ExceptionHandler
  void handle(Exception error, HttpServletResponse response) throws Exception {
    if (response.isCommitted()) {
      // The server then breaks the connection, so that half an answer cannot pass for a whole one.
      throw error;
    }
    if (error instanceof org.springframework.web.ErrorResponse refusal) {
      refusal
          .getHeaders()
          .forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
    }
    response.resetBuffer();
    write(response, Problems.of(error));
  }

  void write(HttpServletResponse response, ProblemDetail problem) throws IOException {
    response.setStatus(problem.getStatus());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    if (problem.getStatus() == HttpStatus.SERVICE_UNAVAILABLE.value()) {
      response.setHeader(HttpHeaders.RETRY_AFTER, "1");
    }
    response.getOutputStream().write(json.writeValueAsBytes(problem));
  }
}
