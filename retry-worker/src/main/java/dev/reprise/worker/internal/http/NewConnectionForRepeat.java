package dev.reprise.worker.internal.http;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.client5.http.async.AsyncExecChainHandler;
import org.apache.hc.client5.http.async.AsyncExecRuntime;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.jspecify.annotations.Nullable;

/** Sends a repeated request on a new connection, since the pool's others may be closing too. */
final class NewConnectionForRepeat implements AsyncExecChainHandler {
  @Override
  public void execute(
      HttpRequest request,
      @Nullable AsyncEntityProducer entity,
      AsyncExecChain.Scope scope,
      AsyncExecChain chain,
      AsyncExecCallback callback)
      throws HttpException, IOException {
    if (scope.execCount.get() == 1) {
      chain.proceed(request, entity, scope, callback);
      return;
    }
    var leased =
        new FutureCallback<AsyncExecRuntime>() {
          @Override
          public void completed(AsyncExecRuntime connection) {
            connection.disconnectEndpoint();
            try {
              chain.proceed(request, entity, scope, callback);
            } catch (HttpException | IOException e) {
              callback.failed(e);
            }
          }

          @Override
          public void failed(Exception error) {
            callback.failed(error);
          }

          @Override
          public void cancelled() {
            callback.failed(new InterruptedIOException());
          }
        };
    scope.cancellableDependency.setDependency(
        scope.execRuntime.acquireEndpoint(
            scope.exchangeId, scope.route, null, scope.clientContext, leased));
  }
}
