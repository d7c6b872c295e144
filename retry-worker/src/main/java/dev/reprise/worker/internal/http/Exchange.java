package dev.reprise.worker.internal.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.wire.internal.Outcome;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.JobFailure;
import dev.reprise.worker.internal.invoke.Answered;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Reads one response, up to a limit, and completes with the attempt's outcome. */
final class Exchange extends CompletableFuture<byte @Nullable []>
    implements AsyncResponseConsumer<Boolean>, Answered {
  /** More than the history keeps, because reading a body to its end saves the connection. */
  private static final int USUAL_LIMIT = 64 * 1024;

  /** 409 is how a server that honours Idempotency-Key says that the first request still runs. */
  private static final Set<Integer> PASSING_REFUSALS = Set.of(408, 409, 425, 429);

  private final boolean needsBody;
  private final boolean idempotent;
  private final int limit;
  private final Redactor redactor;
  private final ByteArrayOutputStream received = new ByteArrayOutputStream(0);
  private volatile @Nullable HttpResponse response;
  private volatile @Nullable FutureCallback<Boolean> done;
  private volatile boolean abandoned;

  /** {@code idempotent} is whether HTTP defines the request's method as harmless to repeat. */
  Exchange(Attempt attempt, boolean idempotent, Redactor redactor) {
    this.idempotent = idempotent;
    this.redactor = redactor;
    needsBody = attempt.passesResult();
    limit = needsBody ? Outcome.MAX_PASSED_RESULT : USUAL_LIMIT;
  }

  @Override
  public void consumeResponse(
      HttpResponse head,
      @Nullable EntityDetails entity,
      HttpContext context,
      FutureCallback<Boolean> callback) {
    response = head;
    done = callback;
    if (entity == null) {
      streamEnd(List.of());
    }
  }

  @Override
  public void informationResponse(HttpResponse head, HttpContext context) {}

  @Override
  public void updateCapacity(CapacityChannel channel) throws IOException {
    channel.update(Integer.MAX_VALUE);
  }

  @Override
  public void consume(ByteBuffer data) throws IOException {
    byte[] bytes = new byte[data.remaining()];
    data.get(bytes);
    received.writeBytes(bytes);
    if (received.size() > limit) {
      var tooLong = new IOException("it is longer than " + limit + " bytes");
      judge(tooLong);
      throw tooLong;
    }
  }

  @Override
  public void streamEnd(@Nullable List<? extends Header> trailers) {
    requireNonNull(done).completed(true);
    judge(null);
  }

  @Override
  public void failed(Exception error) {
    if (isAnswered()) {
      judge(error);
    } else {
      completeExceptionally(JobFailure.named("connection-error", error.getMessage(), error));
    }
  }

  @Override
  public boolean completeNow() {
    if (isAnswered() && !isDone()) {
      abandoned = true;
      judge(new IOException("the attempt ended before it did"));
    }
    return isDone();
  }

  boolean isAnswered() {
    return response != null;
  }

  /** Whether the attempt has ended while its connection still waits for the server. */
  boolean isAbandoned() {
    return abandoned || isCancelled();
  }

  @Override
  public void releaseResources() {}

  /** Once a status has come it stands, whatever {@code cutShort} the body. */
  private void judge(@Nullable Exception cutShort) {
    if (isDone()) {
      return;
    }
    HttpResponse head = requireNonNull(response);
    Body body = Body.decode(head, received.toByteArray(), limit);
    byte[] result = body.bytes().length == 0 ? null : redactor.redact(body.bytes());
    Exception damage = cutShort == null ? body.damage() : cutShort;
    if (head.getCode() / 100 != 2) {
      completeExceptionally(refusal(head).withResult(result));
    } else if (needsBody && damage != null && body.bytes().length <= limit) {
      completeExceptionally(incomplete(head, damage).withResult(result));
    } else {
      complete(result);
    }
  }

  private JobFailure refusal(HttpResponse head) {
    int status = head.getCode();
    String reason = redactor.redact(requireNonNullElse(head.getReasonPhrase(), ""));
    JobFailure failure =
        JobFailure.named("http-" + status, ("HTTP " + status + " " + reason).strip());
    failure = RetryAfter.of(head).map(failure::retryNoSoonerThan).orElse(failure);
    return status >= 500 || PASSING_REFUSALS.contains(status)
        ? failure
        : failure.permanentUnlessListed();
  }

  /** The server has done the work, but a follow-on job must not start from half a result. */
  private JobFailure incomplete(HttpResponse head, Exception damage) {
    String message =
        "HTTP %d, but its body could not be read: %s"
            .formatted(head.getCode(), damage.getMessage());
    JobFailure failure = JobFailure.named("incomplete-result", message, damage);
    return idempotent ? failure : failure.permanentUnlessListed();
  }
}
