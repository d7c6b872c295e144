package dev.reprise.worker.internal.http;

import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hc.client5.http.ConnectionKeepAliveStrategy;
import org.apache.hc.client5.http.HttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.DefaultConnectionKeepAliveStrategy;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.EndpointDetails;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.RequestNotExecutedException;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.TimeValue;

/**
 * Keeps a server's idle timeout from costing an attempt. A server that is behind with its work, as
 * Node is when its event loop is held up, closes a kept connection as idle although a request waits
 * in it unread. No margin on our side prevents that, so such a request is sent once more.
 */
final class IdleTimeouts implements ConnectionKeepAliveStrategy, HttpRequestRetryStrategy {
  /** Gunicorn's, the shortest in common use among servers that do not announce theirs. */
  private static final long UNANNOUNCED_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final String SENDING = "reprise.sending";

  private record Sending(Future<?> attempt, boolean repeatable, long startedNanos) {}

  /** For each connection that has been used, when its server may first take it for idle. */
  private final Map<EndpointDetails, Long> earliest =
      Collections.synchronizedMap(new WeakHashMap<>());

  /**
   * The context in which to send a request now.
   *
   * @param repeatable whether it may be sent again once it has been written
   */
  static HttpClientContext contextFor(Future<?> attempt, boolean repeatable) {
    var context = HttpClientContext.create();
    context.setAttribute(SENDING, new Sending(attempt, repeatable, System.nanoTime()));
    return context;
  }

  @Override
  public TimeValue getKeepAliveDuration(HttpResponse response, HttpContext context) {
    TimeValue limit =
        DefaultConnectionKeepAliveStrategy.INSTANCE.getKeepAliveDuration(response, context);
    if (context.getAttribute(SENDING) instanceof Sending sending) {
      boolean announced = response.containsHeader(HttpHeaders.KEEP_ALIVE);
      earliest.put(
          HttpClientContext.cast(context).getEndpointDetails(),
          sending.startedNanos() + (announced ? limit.toNanoseconds() : UNANNOUNCED_NANOS));
    }
    // The server's timer started before ours. To the pool, zero would mean for ever.
    return TimeValue.ofMilliseconds(Math.max(1, limit.toMilliseconds() / 2));
  }

  /** A connection that is lost sooner than its idle timeout was lost for another reason. */
  @Override
  public boolean retryRequest(HttpRequest request, IOException error, int sent, HttpContext given) {
    HttpClientContext context = HttpClientContext.cast(given);
    if (sent > 1
        || context.getResponse() != null
        || !(context.getAttribute(SENDING) instanceof Sending sending)
        || sending.attempt().isDone()) {
      return false;
    }
    Long idleFrom = earliest.get(context.getEndpointDetails());
    return error instanceof RequestNotExecutedException
        || (sending.repeatable() && idleFrom != null && System.nanoTime() - idleFrom >= 0);
  }

  @Override
  public boolean retryRequest(HttpResponse response, int sent, HttpContext context) {
    return false;
  }

  @Override
  public TimeValue getRetryInterval(HttpResponse response, int sent, HttpContext context) {
    return TimeValue.ZERO_MILLISECONDS;
  }
}
