package dev.reprise.api.dlq;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.reprise.api.job.Filter;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.replay.FieldTrials;
import dev.reprise.store.replay.Replays;
import dev.reprise.store.replay.TopicReaders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a replay would select.
 *
 * @param notApplicable the jobs that a filter of their content could not be applied to
 * @param selection stands for just the jobs that were counted
 * @param filter the one that they were counted by
 * @param trial how the replay would go for a sample of them
 * @param fields what an edit of fields would do, if there is one
 * @param origins the topics that the jobs' records were first consumed from
 */
public record ReplayPreview(
    boolean dryRun,
    long matched,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long notApplicable,
    String selection,
    Filter filter,
    Replays.Trial trial,
    @JsonUnwrapped FieldTrials.@Nullable Report fields,
    List<TypeCount> types,
    List<OriginCount> origins) {
  /** The selected jobs of one type. */
  public record TypeCount(String queue, String type, long count) {}

  /**
   * The selected jobs that came from one topic.
   *
   * @param consumerGroups all that would see a record republished there; null if no scheduler could
   *     find out
   */
  public record OriginCount(String topic, long count, @Nullable List<String> consumerGroups) {}

  static ReplayPreview of(
      Selection selection,
      @Nullable Long notApplicable,
      Replays.Trial trial,
      FieldTrials.@Nullable Report fields,
      List<DeadJobs.Count> counts,
      TopicReaders readers) {
    Map<List<String>, Long> byType = new LinkedHashMap<>();
    Map<String, Long> byTopic = new TreeMap<>();
    for (DeadJobs.Count count : counts) {
      byType.merge(List.of(count.queue(), count.type()), count.jobs(), Long::sum);
      if (count.originTopic() != null) {
        byTopic.merge(count.originTopic(), count.jobs(), Long::sum);
      }
    }
    Map<String, List<String>> groups = readers.ask(List.copyOf(byTopic.keySet()));
    return new ReplayPreview(
        true,
        counts.stream().mapToLong(DeadJobs.Count::jobs).sum(),
        notApplicable,
        selection.encode(),
        selection.filter(),
        trial,
        fields,
        byType.entrySet().stream()
            .map(type -> new TypeCount(type.getKey().get(0), type.getKey().get(1), type.getValue()))
            .toList(),
        byTopic.entrySet().stream()
            .map(topic ->
                new OriginCount(topic.getKey(), topic.getValue(), groups.get(topic.getKey())))
            .toList());
  }
}
