package dev.reprise.api.job;

import dev.reprise.api.http.Fields;
import dev.reprise.policy.internal.Moment;
import dev.reprise.wire.Origin;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where a job's record was first consumed. */
public record OriginJson(
    @Nullable String topic,
    @Nullable Integer partition,
    @Nullable Long offset,
    @Nullable Instant timestamp,
    @Nullable String group) {

  static OriginJson of(Origin origin) {
    return new OriginJson(
        origin.topic(),
        origin.partition(),
        origin.offset(),
        Fields.optional(origin.timestamp(), Instant::ofEpochMilli),
        origin.group());
  }

  Origin toOrigin() {
    Long millis =
        Fields.optional(timestamp, at -> Moment.at("origin.timestamp", at).from(at).toEpochMilli());
    return new Origin(Fields.required("origin.topic", topic), partition, offset, millis, group);
  }
}
