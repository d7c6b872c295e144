package dev.reprise.scheduler.dispatch;

import static dev.reprise.scheduler.runtime.KafkaClients.resultOf;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.store.dispatch.QueueStatusQuery;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.internal.Names;
import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.springframework.stereotype.Component;

/** Follows each queue's workers through their consumer group. */
@Component
public final class WorkerGroupMonitor {
  /** For a worker whose client id does not say. */
  private static final int ASSUMED_SLOTS = 10;

  private final KafkaClients kafka;
  private final QueueWindows windows;
  private final QueueStatusQuery statuses;
  private final Lanes lanes;
  private final Dispatcher dispatcher;

  /** Forgotten now and then, in case another scheduler has written an older count. */
  private final Cache<String, Integer> stored =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(10)).build();

  WorkerGroupMonitor(
      KafkaClients kafka,
      QueueWindows windows,
      QueueStatusQuery statuses,
      Lanes lanes,
      Dispatcher dispatcher) {
    this.kafka = kafka;
    this.windows = windows;
    this.statuses = statuses;
    this.lanes = lanes;
    this.dispatcher = dispatcher;
  }

  public void count() {
    Map<String, QueueWindow> groups = new HashMap<>();
    windows.all().forEach(w -> groups.put(kafka.topics().workerGroup(w.status().name()), w));
    var described = kafka.admin().describeConsumerGroups(groups.keySet()).describedGroups();
    KafkaException problem = null;
    for (var group : groups.entrySet()) {
      try {
        update(group.getValue(), resultOf(requireNonNull(described.get(group.getKey()))).members());
      } catch (KafkaException e) {
        if (e.getCause() instanceof GroupIdNotFoundException) {
          update(group.getValue(), List.of());
        } else {
          problem = e;
        }
      }
    }
    if (problem != null) {
      throw problem;
    }
  }

  private void update(QueueWindow window, Collection<MemberDescription> members) {
    boolean first = window.slots() == 0 && !members.isEmpty();
    window.setWorkers(
        new QueueWindow.Workers(
            members.stream().map(MemberDescription::consumerId).collect(Collectors.toSet()),
            members.stream()
                .mapToInt(m -> Topics.slotsOf(m.clientId()).orElse(ASSUMED_SLOTS))
                .sum(),
            members.stream().allMatch(m -> Topics.followsPulse(m.clientId()))));
    if (first) {
      dispatcher.callClaimer();
    }
    String queue = window.status().name();
    if (!Objects.equals(stored.getIfPresent(queue), members.size())) {
      statuses.setWorkers(queue, members.size());
      stored.put(queue, members.size());
    }
  }

  public void discover() {
    for (GroupListing group : resultOf(kafka.admin().listGroups().valid())) {
      if (group.groupState().orElse(GroupState.UNKNOWN) != GroupState.EMPTY) {
        kafka
            .topics()
            .queueOfGroup(group.groupId())
            .filter(queue -> windows.of(queue) == null)
            .ifPresent(this::open);
      }
    }
  }

  private void open(String queue) {
    try {
      lanes.openQueue(Names.queue(queue));
    } catch (InvalidFieldException e) {
      // Jobs for such a queue are kept as invalid, with this same message.
    }
  }
}
