package dev.reprise.standalone.demo;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.standalone.demo.SampleHandlers.CardDeclinedException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

/** Submits failed jobs as a shop would: a burst to fill the console, then a trickle. */
final class SampleTraffic {
  private static final int FIRST_BURST = 50;

  private static final RetryPolicy CHARGES =
      RetryPolicy.builder()
          .backoff(Backoff.exponential(Duration.ofSeconds(1), Duration.ofSeconds(30)))
          .maxAttempts(4)
          .abortOn(CardDeclinedException.class)
          .build();
  private static final RetryPolicy RECEIPTS =
      RetryPolicy.builder().backoff(Backoff.fixed(Duration.ofSeconds(15))).maxAttempts(4).build();

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Reprise reprise;
  private final SampleOrders orders;

  // From the clock, so that a restart on the same folder repeats no id.
  private long order = System.currentTimeMillis() / 10 % 1_000_000_000;

  SampleTraffic(Reprise reprise, SampleOrders orders) {
    this.orders = orders;
    this.reprise = reprise;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
  void start() {
    timer.execute(() -> IntStream.range(0, FIRST_BURST).forEach(i -> failAnOrder()));
    timer.execute(() -> orders.submit(reprise));
    timer.scheduleWithFixedDelay(this::failAnOrder, 1, 1, TimeUnit.SECONDS);
  }

  @EventListener(ContextClosedEvent.class)
  void stop() {
    timer.shutdownNow();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost sample does no harm.
  private void failAnOrder() {
    order++;
    reprise.submit(
        FailedJob.of("billing", "charge", "{\"order\": %d, \"cents\": 1999}".formatted(order))
            .id("charge-" + order)
            .key("customer-" + order % 20)
            .tags("demo")
            .policy(CHARGES)
            .cause("http-503", "Service Unavailable"));
    reprise.submit(
        FailedJob.of("email", "receipt", "customer-%d@example.com".formatted(order % 20))
            .id("receipt-" + order)
            .tags("demo")
            .policy(RECEIPTS)
            .cause("smtp-421", "Too many connections"));
  }
}
