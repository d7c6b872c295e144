package dev.reprise.store.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.reprise.content.Contents;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.Jobs;
import dev.reprise.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Tries a replay that edits fields on job after job, and changes none. */
@Component
public final class FieldTrials {
  private static final int MAX_BATCH_BYTES = 2 << 20;
  private static final int MAX_SAMPLES = 5;
  private static final int MAX_SAMPLE_BYTES = 64 << 10;
  private static final int MAX_REASONS = 20;

  /** A value that the edit would change, in JSON. */
  public record Sample(
      String queue, String id, @JsonRawValue String before, @JsonRawValue String after) {}

  /** One reason for which jobs would stay dead, and one such job. */
  public record Refusal(String reason, int count, String queue, String id) {}

  /**
   * What the edit would do to the jobs that were tried.
   *
   * @param unchanged those that would be replayed with the value that they have
   * @param refusals the commonest first
   */
  public record Report(
      int tried, int wouldRefuse, int unchanged, List<Refusal> refusals, List<Sample> samples) {
    public Replays.Trial summary() {
      return new Replays.Trial(
          tried, wouldRefuse, refusals.isEmpty() ? null : refusals.getFirst().reason());
    }
  }

  private final Database database;
  private final Replays replays;
  private final Jobs jobs;
  private final Contents contents;

  FieldTrials(Database database, Replays replays, Jobs jobs, Contents contents) {
    this.database = database;
    this.replays = replays;
    this.jobs = jobs;
    this.contents = contents;
  }

  /** A trial that takes no further job once this time has passed. */
  public Run begin(Edit edit, Predicate<String> mayUse, Duration limit) {
    return new Run(
        replays.reviser(edit, mayUse, database.now()), System.nanoTime() + limit.toNanos());
  }

  /** One trial, for one thread. */
  public final class Run {
    private final Reviser reviser;
    private final long end;
    private final Map<String, Refusal> refusals = new LinkedHashMap<>();
    private final List<Sample> samples = new ArrayList<>();
    private int tried;
    private int refused;
    private int unchanged;

    private Run(Reviser reviser, long end) {
      this.reviser = reviser;
      this.end = end;
    }

    /** Tries those of the jobs that are still dead. Gives false once the time is up. */
    public boolean add(List<Long> serials) {
      List<Stopped> dead = new ArrayList<>(database.read(_ -> replays.readDead(serials)));
      dead.sort(Comparator.comparingLong(Stopped::serial));
      for (int from = 0, to = 0; from < dead.size() && hasTime(); from = to) {
        for (long bytes = 0; to < dead.size() && bytes < MAX_BATCH_BYTES; to++) {
          bytes += dead.get(to).size();
        }
        addBatch(dead.subList(from, to));
      }
      return hasTime();
    }

    private boolean hasTime() {
      return System.nanoTime() - end < 0;
    }

    private void addBatch(List<Stopped> batch) {
      List<Long> serials = batch.stream().map(Stopped::serial).toList();
      Map<Long, Job> loaded = database.read(_ -> jobs.load(serials, Integer.MAX_VALUE));
      for (Stopped stopped : batch) {
        Job job = loaded.get(stopped.serial());
        if (job != null && hasTime()) {
          tried++;
          try {
            compare(job, requireNonNull(reviser.check(stopped, job)));
          } catch (InvalidFieldException | QueueDeniedException e) {
            refuse(job, requireNonNull(e.getMessage()));
          }
        }
      }
    }

    private void compare(Job job, Payload edited) {
      Payload before = requireNonNull(job.payload());
      if (Arrays.equals(before.value(), edited.value())) {
        unchanged++;
      } else if (samples.size() < MAX_SAMPLES && before.size() <= MAX_SAMPLE_BYTES) {
        // With the old headers, since one of those may name the schema.
        var after = new Payload(before.key(), edited.value(), before.headers());
        samples.add(
            new Sample(job.lane().queue(), job.id(), contents.json(before), contents.json(after)));
      }
    }

    private void refuse(Job job, String reason) {
      refused++;
      Refusal same =
          refusals.getOrDefault(reason, new Refusal(reason, 0, job.lane().queue(), job.id()));
      if (same.count() > 0 || refusals.size() < MAX_REASONS) {
        refusals.put(reason, new Refusal(reason, same.count() + 1, same.queue(), same.id()));
      }
    }

    public Report report() {
      return new Report(
          tried,
          refused,
          unchanged,
          refusals.values().stream()
              .sorted(Comparator.comparingInt(Refusal::count).reversed())
              .toList(),
          samples);
    }
  }
}
