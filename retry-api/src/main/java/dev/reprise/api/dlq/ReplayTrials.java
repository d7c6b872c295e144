package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.limit.ScanLimits;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.replay.Edit;
import dev.reprise.store.replay.FieldTrials;
import dev.reprise.store.replay.Replays;
import dev.reprise.store.search.JobFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Tries a bulk replay's edit for its dry run. */
@Component
final class ReplayTrials {
  /** A sample is this many of the latest deaths, and one from each of as many groups. */
  private static final int SAMPLE = 50;

  private static final int PAGE = 1000;

  /** Within what proxies and people wait for an answer. */
  private static final Duration LONGEST = Duration.ofSeconds(10);

  private final DeadJobs dead;
  private final Replays replays;
  private final FieldTrials fields;
  private final ScanLimits limits;

  ReplayTrials(DeadJobs dead, Replays replays, FieldTrials fields, ScanLimits limits) {
    this.dead = dead;
    this.replays = replays;
    this.fields = fields;
    this.limits = limits;
  }

  Replays.Trial onSample(Caller caller, JobFilter filter, Edit edit, Instant now) {
    List<Long> sample =
        Stream.concat(
                dead.latest(filter, null, SAMPLE).stream().map(DeadJobs.Death::serial),
                dead.groups(filter, DlqReads.TOP, SAMPLE).stream().map(DeadJobs.Group::sample))
            .distinct()
            .toList();
    return replays.trial(sample, edit, mayUse(caller), now);
  }

  /** For an edit of fields, whose outcome differs from one value to the next. */
  FieldTrials.Report onAll(Caller caller, JobFilter filter, Edit edit) {
    return limits.whole(() -> {
      FieldTrials.Run run = fields.begin(edit, mayUse(caller), LONGEST);
      dead.forEachPageWhile(filter, PAGE, page -> limits.inTurn(() -> run.add(page)));
      return run.report();
    });
  }

  private static Predicate<String> mayUse(Caller caller) {
    return queue -> caller.may(Role.OPERATOR, queue);
  }
}
