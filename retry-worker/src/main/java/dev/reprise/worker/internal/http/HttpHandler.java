package dev.reprise.worker.internal.http;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hc.client5.http.async.AsyncExecRuntime;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Sends each job as one request. A request in flight holds a slot but no thread. */
public final class HttpHandler implements Handler, AutoCloseable {
  private static final String CONNECTION = "reprise.connection";

  private final Requests requests;
  private final Redactor redactor;
  private final CloseableHttpAsyncClient client;

  /** Throws {@link InvalidFieldException} for settings that cannot work. */
  public HttpHandler(HttpSettings settings) {
    requests = new Requests(settings);
    redactor = new Redactor(settings.headers());
    client = startClient();
  }

  /** The client that a handler uses. It follows no redirect, and keeps no cookies. */
  public static CloseableHttpAsyncClient startClient() {
    var connections =
        PoolingAsyncClientConnectionManagerBuilder.create()
            // The worker's concurrency is the limit.
            .setMaxConnTotal(Integer.MAX_VALUE)
            .setMaxConnPerRoute(Integer.MAX_VALUE)
            .setDefaultConnectionConfig(
                ConnectionConfig.custom()
                    .setConnectTimeout(Timeout.ofSeconds(10))
                    // The attempt's timeout is the only limit on a response.
                    .setSocketTimeout(Timeout.DISABLED)
                    // So that a change in DNS is followed.
                    .setTimeToLive(TimeValue.ofMinutes(5))
                    .build())
            .setDefaultTlsConfig(
                TlsConfig.custom().setVersionPolicy(HttpVersionPolicy.FORCE_HTTP_1).build())
            .build();
    var idleTimeouts = new IdleTimeouts();
    CloseableHttpAsyncClient client =
        HttpAsyncClients.custom()
            .setConnectionManager(connections)
            .setIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(ioThreads()).build())
            .setHttp1Config(
                Http1Config.custom().setMaxHeaderCount(200).setMaxLineLength(32 * 1024).build())
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setAuthenticationEnabled(false)
                    .setContentCompressionEnabled(false)
                    .setProtocolUpgradeEnabled(false)
                    .build())
            .addExecInterceptorFirst(
                CONNECTION,
                (request, entity, scope, chain, callback) -> {
                  scope.clientContext.setAttribute(CONNECTION, scope.execRuntime);
                  chain.proceed(request, entity, scope, callback);
                })
            .setUserAgent("Reprise")
            .useSystemProperties()
            .evictIdleConnections(TimeValue.ofSeconds(30))
            .disableRedirectHandling()
            .setKeepAliveStrategy(idleTimeouts)
            .setRetryStrategy(idleTimeouts)
            .addExecInterceptorBefore(
                ChainElement.CONNECT.name(), "reprise.repeat", new NewConnectionForRepeat())
            .disableCookieManagement()
            .disableAuthCaching()
            .disableConnectionState()
            .build();
    client.start();
    return client;
  }

  @Override
  public CompletableFuture<byte @Nullable []> handle(Attempt attempt) {
    var exchange = new Exchange(attempt, requests.areIdempotent(), redactor);
    // Where a policy allows no further attempt, a second POST may be just what it is to prevent.
    var context = IdleTimeouts.contextFor(exchange, requests.areIdempotent() || !attempt.isLast());
    Future<Boolean> request = client.execute(requests.of(attempt), exchange, context, null);
    var _ =
        exchange.whenComplete((_, _) -> {
          if (exchange.isAbandoned()) {
            request.cancel(true);
            // That alone leaves a pooled connection waiting for its response.
            if (context.getAttribute(CONNECTION) instanceof AsyncExecRuntime connection) {
              connection.discardEndpoint();
            }
          }
        });
    return exchange;
  }

  @Override
  public void close() {
    client.close(CloseMode.GRACEFUL);
  }

  /** Each handler has its own, and a worker may have many handlers. */
  private static int ioThreads() {
    return Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 4);
  }
}
