package dev.reprise.wire.internal;

import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes a job as headers, leaving out those that have their default. */
final class JobWriter {
  static final String UNLESS_LISTED = "unless-listed";

  private final List<Header> headers = new ArrayList<>(16);

  private JobWriter() {}

  static Payload write(JobRequest job) {
    JobWriter out = new JobWriter();
    out.copy(job.payload().headers());
    out.add(JobHeader.QUEUE, job.queue().equals(Names.DEFAULT) ? null : job.queue());
    out.add(JobHeader.TYPE, job.type().equals(Names.DEFAULT) ? null : job.type());
    out.add(JobHeader.ID, job.id());
    out.add(JobHeader.POLICY, job.policyName());
    out.add(job.policy());
    if (job.failure() != null) {
      out.add(job.failure());
    }
    out.add(JobHeader.ATTEMPTS_MADE, job.attemptsMade() == 1 ? null : job.attemptsMade());
    out.add(JobHeader.NOT_BEFORE, job.notBefore());
    out.add(JobHeader.TAGS, job.tags().isEmpty() ? null : String.join(",", job.tags()));
    out.add(JobHeader.THEN, job.then().isEmpty() ? null : String.join(",", job.then()));
    out.add(JobHeader.ORDERED, job.ordered() ? "true" : null);
    if (job.origin() != null) {
      out.headers.add(new Header(JobHeader.ORIGIN.headerName(), Origins.toJson(job.origin())));
    }
    return new Payload(job.payload().key(), job.payload().value(), out.headers);
  }

  private void copy(List<Header> users) {
    JobRequest.checkCount("headers", users.size(), JobRequest.MAX_HEADERS);
    for (Header header : users) {
      if (JobHeader.isReserved(header.name())) {
        throw InvalidFieldException.of(
            "headers", header.name(), "is a reserved name; remove or rename that header");
      }
      headers.add(header);
    }
  }

  private void add(PolicyText policy) {
    add(JobHeader.BACKOFF, policy.backoff());
    add(JobHeader.JITTER, policy.jitter());
    add(JobHeader.MAX_ATTEMPTS, policy.maxAttempts());
    add(JobHeader.DEADLINE, policy.deadline());
    add(JobHeader.TIMEOUT, policy.timeout());
    add(JobHeader.RETRY_ON, policy.retryOn());
    add(JobHeader.ABORT_ON, policy.abortOn());
    add(JobHeader.IGNORE, policy.ignore());
  }

  private void add(Failure failure) {
    StringJoiner names = new StringJoiner(",");
    // A comma within a name would split it into two names that rules could match.
    failure.names().forEach(name -> names.add(name.replace(',', ';')));
    add(JobHeader.ERROR, names);
    add(JobHeader.ERROR_MESSAGE, failure.message());
    add(JobHeader.ERROR_STACK, failure.stackTrace());
    add(
        JobHeader.ERROR_PERMANENT,
        switch (failure.verdict()) {
          case RETRYABLE -> null;
          case PERMANENT -> "true";
          case PERMANENT_UNLESS_LISTED -> UNLESS_LISTED;
        });
  }

  private void add(JobHeader name, @Nullable Object value) {
    if (value != null) {
      headers.add(Header.of(name.headerName(), value.toString()));
    }
  }
}
