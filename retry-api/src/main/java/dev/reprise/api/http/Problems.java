package dev.reprise.api.http;

import dev.reprise.content.registry.RegistryUnavailableException;
import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.transaction.TransactionException;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** Refusals, and the RFC 9457 problem that each failure becomes, in REST and in the console. */
public final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  /** SQLSTATE classes: connection, lack of resources, and shutdown. */
  private static final Pattern AWAY = Pattern.compile("(08|53|57|25P03|25006).*");

  private Problems() {}

  public static ResponseStatusException forbidden(String detail) {
    return new ResponseStatusException(HttpStatus.FORBIDDEN, detail);
  }

  public static ResponseStatusException notFound(String detail) {
    return new ResponseStatusException(HttpStatus.NOT_FOUND, detail);
  }

  /** For a call that the present state of its target rules out. */
  public static ResponseStatusException conflict(String detail) {
    return new ResponseStatusException(HttpStatus.CONFLICT, detail);
  }

  /** For a call that was meant for an earlier version of its target. */
  public static ResponseStatusException stale(String detail) {
    return new ResponseStatusException(HttpStatus.PRECONDITION_FAILED, detail);
  }

  static ResponseStatusException unavailable() {
    return new ResponseStatusException(
        HttpStatus.SERVICE_UNAVAILABLE, "Postgres is not available; try again shortly");
  }

  /** Logs the failures that are not the caller's. */
  public static ProblemDetail of(Throwable error) {
    InvalidFieldException invalid = BadInput.describe(error);
    if (invalid != null) {
      var problem = ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, invalid.getMessage());
      problem.setProperty("field", invalid.field());
      return problem;
    }
    if (error instanceof NoResourceFoundException) {
      return notFound("There is nothing at this path").getBody();
    }
    if (error instanceof org.springframework.web.ErrorResponse refusal) {
      return refusal.getBody();
    }
    if (error instanceof RegistryUnavailableException) {
      return ProblemDetail.forStatusAndDetail(
          HttpStatus.SERVICE_UNAVAILABLE, "Values cannot be decoded now: " + error.getMessage());
    }
    if (Failure.causes(error).stream().anyMatch(Problems::tookTooLong)) {
      return ProblemDetail.forStatusAndDetail(
          HttpStatus.SERVICE_UNAVAILABLE,
          "Postgres took too long; narrow the filter by queue, type or time, or try again");
    }
    if (Failure.causes(error).stream().anyMatch(Problems::meansAway)) {
      return unavailable().getBody();
    }
    LOG.error("A request failed", error);
    return ProblemDetail.forStatusAndDetail(
        HttpStatus.INTERNAL_SERVER_ERROR, "The request failed; the API's log says why");
  }

  private static boolean tookTooLong(Throwable cause) {
    return cause instanceof SQLException sql && "57014".equals(sql.getSQLState());
  }

  private static boolean meansAway(Throwable cause) {
    return cause instanceof SQLTransientException
        || cause instanceof DataAccessResourceFailureException
        || cause instanceof TransientDataAccessException
        || cause instanceof TransactionException
        || (cause instanceof SQLException sql
            && sql.getSQLState() != null
            && AWAY.matcher(sql.getSQLState()).matches());
  }
}
