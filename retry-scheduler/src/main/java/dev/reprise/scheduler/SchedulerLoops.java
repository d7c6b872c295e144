package dev.reprise.scheduler;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.reprise.scheduler.adopt.Adopter;
import dev.reprise.scheduler.dispatch.Claimer;
import dev.reprise.scheduler.dispatch.Lease;
import dev.reprise.scheduler.dispatch.LeaseTakeover;
import dev.reprise.scheduler.dispatch.OversizedJobs;
import dev.reprise.scheduler.dispatch.PublishedOffsetRecorder;
import dev.reprise.scheduler.dispatch.Publisher;
import dev.reprise.scheduler.dispatch.PulseSender;
import dev.reprise.scheduler.dispatch.WorkerGroupMonitor;
import dev.reprise.scheduler.intake.Intake;
import dev.reprise.scheduler.metrics.Gauges;
import dev.reprise.scheduler.metrics.JobCounters;
import dev.reprise.scheduler.metrics.Lag;
import dev.reprise.scheduler.outcome.Outcomes;
import dev.reprise.scheduler.replay.ConsumerGroups;
import dev.reprise.scheduler.replay.Replayer;
import dev.reprise.scheduler.rescue.Rescuer;
import dev.reprise.scheduler.runtime.BatchConsumers;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.scheduler.runtime.PeriodicTasks;
import dev.reprise.scheduler.runtime.TopicAudit;
import dev.reprise.scheduler.upkeep.DeadlineWatch;
import dev.reprise.scheduler.upkeep.DeathNoticePublisher;
import dev.reprise.scheduler.upkeep.Retention;
import dev.reprise.store.dispatch.Breakers;
import dev.reprise.store.upkeep.Statistics;
import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Component;

/** Everything that a scheduler does. Each line is a thread, named as its log names it. */
@Component
final class SchedulerLoops implements SmartInitializingSingleton {
  private final BeanFactory beans;
  private final BatchConsumers consumers;
  private final PeriodicTasks tasks;

  SchedulerLoops(BeanFactory beans, BatchConsumers consumers, PeriodicTasks tasks) {
    this.beans = beans;
    this.consumers = consumers;
    this.tasks = tasks;
  }

  @Override
  public void afterSingletonsInstantiated() {
    read();
    dispatch();
    recover();
    serveOperators();
    maintain();
  }

  private void read() {
    Topics topics = the(KafkaClients.class).topics();
    consumers.read("jobs", List.of(topics.jobs()), the(Intake.class));
    consumers.read("outcomes", List.of(topics.outcomes()), the(Outcomes.class));
    Adopter adopter = the(Adopter.class);
    adopter.topics().ifPresent(adopted -> consumers.read("adopt", adopted, adopter));
  }

  private void dispatch() {
    WorkerGroupMonitor workers = the(WorkerGroupMonitor.class);
    tasks.every("Renewing the lease", ofSeconds(1), the(Lease.class)::renew);
    tasks.every("Claiming due jobs", Claimer.PAUSE, the(Claimer.class)::round);
    tasks.every("Releasing due jobs", Duration.ZERO, the(Publisher.class)::release);
    tasks.every("Publishing due jobs", ofSeconds(1), the(Publisher.class)::checkRefusals);
    tasks.every("Ending oversized jobs", ofSeconds(1), the(OversizedJobs.class)::endAll);
    tasks.every("Sending the pulse", ofMillis(333), the(PulseSender.class)::send);
    tasks.every("Counting workers", ofSeconds(1), workers::count);
    tasks.every("Finding new workers' queues", ofSeconds(3), workers::discover);
  }

  private void recover() {
    tasks.every("Recording published jobs", ofMillis(500), the(PublishedOffsetRecorder.class)::run);
    tasks.every("Taking over from stopped schedulers", ofSeconds(1), the(LeaseTakeover.class)::run);
    tasks.every("Looking for lost jobs", ofSeconds(2), the(Rescuer.class)::look);
  }

  private void serveOperators() {
    tasks.paced("Replaying dead jobs", the(Replayer.class)::stepAll);
    tasks.every(
        "Finding a topic's consumer groups", ofMillis(400), the(ConsumerGroups.class)::answer);
    tasks.every("Announcing deaths", ofSeconds(2), the(DeathNoticePublisher.class)::announceAll);
    tasks.every("Recording activity", ofSeconds(2), the(JobCounters.class)::recordActivity);
    tasks.every("Reading counts", ofSeconds(3), the(Gauges.class)::read);
    tasks.every("Measuring lag", ofSeconds(10), the(Lag.class)::measure);
  }

  private void maintain() {
    Retention retention = the(Retention.class);
    tasks.every("Enforcing deadlines", ofSeconds(2), the(DeadlineWatch.class)::enforce);
    tasks.every("Deleting old jobs", ofSeconds(3), retention::expireJobs);
    tasks.every("Deleting old traces and charts", ofHours(1), retention::sweep);
    tasks.every("Merging counts", ofSeconds(3), the(Statistics.class)::foldCounts);
    tasks.every("Resetting breakers", ofSeconds(3), the(Breakers.class)::closeDisabled);
    tasks.every("Checking topics", ofMillis(250), the(TopicAudit.class)::run);
  }

  private <T> T the(Class<T> type) {
    return beans.getBean(type);
  }
}
