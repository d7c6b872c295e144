package dev.reprise.scheduler.upkeep;

import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.upkeep.DeathNotices;
import dev.reprise.wire.internal.DeathNotice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.springframework.stereotype.Component;

/** Publishes a notice of each death on the DLQ topic, at least once. */
@Component
public final class DeathNoticePublisher {
  private static final int BATCH = 5000;

  /** Shorter than the time for which Postgres lets the transaction sit idle. */
  private static final int WAIT_SECONDS = 5;

  private final DeathNotices notices;
  private final KafkaClients kafka;
  private CompletableFuture<?> sending = CompletableFuture.completedFuture(null);

  DeathNoticePublisher(DeathNotices notices, KafkaClients kafka) {
    this.notices = notices;
    this.kafka = kafka;
  }

  public void announceAll() {
    // While the producer still holds notices from a failed round, more copies would only pile up.
    if (!sending.isDone()) {
      awaitSent();
    }
    boolean more = true;
    while (more) {
      more = notices.announce(BATCH, this::send) == BATCH;
    }
  }

  private void send(List<DeathNotice> batch) {
    List<CompletableFuture<?>> acknowledgements = new ArrayList<>();
    for (DeathNotice notice : batch) {
      var acknowledged = new CompletableFuture<RecordMetadata>();
      acknowledgements.add(acknowledged);
      var _ =
          kafka
              .producer()
              .send(
                  notice.toRecord(kafka.topics().dlq()),
                  (place, error) -> {
                    if (error == null) {
                      acknowledged.complete(place);
                    } else {
                      acknowledged.completeExceptionally(error);
                    }
                  });
      if (acknowledged.isCompletedExceptionally()) {
        break;
      }
    }
    sending = CompletableFuture.allOf(acknowledgements.toArray(CompletableFuture[]::new));
    awaitSent();
  }

  private void awaitSent() {
    KafkaClients.resultOf(sending.copy().orTimeout(WAIT_SECONDS, TimeUnit.SECONDS));
  }
}
