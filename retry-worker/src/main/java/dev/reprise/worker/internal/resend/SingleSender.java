package dev.reprise.worker.internal.resend;

import dev.reprise.worker.internal.link.Clients;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Sends records one at a time, so that the broker's answer is about one alone. */
final class SingleSender implements AutoCloseable {
  /** A producer judges size before it compresses. This is past any job, so the broker decides. */
  private static final int MAX_BYTES = 64 << 20;

  private final Clients clients;
  private final String clientId;
  private final Map<String, Object> settings = new HashMap<>();
  private final ExecutorService thread;
  private @Nullable Producer<byte[], byte[]> producer;

  /** Starts its thread and connects at first use. */
  SingleSender(Clients clients, String clientId, String compression, int level) {
    this.clients = clients;
    this.clientId = clientId + "-" + compression;
    settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, compression);
    settings.put("compression." + compression + ".level", level);
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, MAX_BYTES);
    settings.put(ProducerConfig.BUFFER_MEMORY_CONFIG, MAX_BYTES);
    thread =
        Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name(this.clientId).factory());
  }

  /** Sends nothing if the record's {@code attempt} has ended before its turn comes. */
  void send(ProducerRecord<byte[], byte[]> record, Future<?> attempt, Callback callback) {
    try {
      thread.execute(() -> {
        try {
          if (!attempt.isDone()) {
            callback.onCompletion(connect().send(record).get(), null);
          }
        } catch (ExecutionException e) {
          callback.onCompletion(null, e.getCause() instanceof Exception cause ? cause : e);
        } catch (InterruptedException | RuntimeException e) {
          callback.onCompletion(null, e);
        }
      });
    } catch (RejectedExecutionException e) {
      callback.onCompletion(null, e);
    }
  }

  private synchronized Producer<byte[], byte[]> connect() {
    if (thread.isShutdown()) {
      throw new CancellationException("The handler is closed");
    }
    if (producer == null) {
      producer = clients.producer(clientId, settings);
    }
    return producer;
  }

  @Override
  public synchronized void close() {
    thread.shutdown();
    if (producer != null) {
      producer.close(Duration.ZERO);
    }
  }
}
