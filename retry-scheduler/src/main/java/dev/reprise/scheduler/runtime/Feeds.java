package dev.reprise.scheduler.runtime;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.accept.Bookmarks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** The topics that schedulers read, each shared among them by a consumer group. */
@Component
public final class Feeds implements SmartLifecycle {
  private final KafkaClients kafka;
  private final Chores chores;
  private final TopicCatalog catalog;
  private final Bookmarks bookmarks;
  private final List<Feed> feeds = new ArrayList<>();
  private volatile @Nullable ExecutorService threads;

  Feeds(KafkaClients kafka, Chores chores, Bookmarks bookmarks, TopicCatalog catalog) {
    this.bookmarks = bookmarks;
    this.kafka = kafka;
    this.catalog = catalog;
    this.chores = chores;
  }

  /**
   * Gives the handler each batch of records, again and again until it returns, and then commits the
   * batch. A record may come twice. Call from a constructor.
   *
   * @param name the last part of the group's name
   */
  public void read(
      String name,
      Collection<String> topics,
      Consumer<List<ConsumerRecord<byte[], byte[]>>> handler) {
    add(name, (client, feed) -> client.subscribe(topics, feed), handler);
  }

  /** As the other {@code read}, for all topics whose names match. */
  public void read(
      String name, Pattern topics, Consumer<List<ConsumerRecord<byte[], byte[]>>> handler) {
    add(name, (client, feed) -> client.subscribe(topics, feed), handler);
  }

  private void add(
      String name,
      BiConsumer<KafkaConsumer<byte[], byte[]>, Feed> subscription,
      Consumer<List<ConsumerRecord<byte[], byte[]>>> handler) {
    feeds.add(new Feed(name, kafka, new Rewinder(name, bookmarks, catalog), subscription, handler));
  }

  @Override
  public void start() {
    ExecutorService started = Executors.newCachedThreadPool();
    threads = started;
    feeds.forEach(feed -> started.execute(() -> feed.run(chores::isReady)));
  }

  @Override
  public void stop() {
    ExecutorService stopping = requireNonNull(threads);
    threads = null;
    feeds.forEach(Feed::stop);
    stopping.shutdown();
    Chores.awaitEnd(stopping);
  }

  @Override
  public boolean isRunning() {
    return threads != null;
  }
}
