package dev.reprise.api.job;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.HeaderJson;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.policy.internal.Moment;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as REST takes it. The fields mean what the headers of the intake topic do.
 *
 * @param id a random one if left out
 * @param attemptsMade 1 if left out; with 0 the job runs at once
 */
record Submission(
    @Nullable String id,
    @Nullable String type,
    @Nullable Bytes key,
    @Nullable Bytes value,
    @Nullable List<HeaderJson> headers,
    @Nullable PolicyJson policy,
    @Nullable ErrorJson error,
    @Nullable Integer attemptsMade,
    @Nullable String notBefore,
    @Nullable List<String> tags,
    @Nullable List<String> then,
    @Nullable Boolean ordered,
    @Nullable OriginJson origin) {

  JobRequest toRequest(String queue) {
    PolicyJson given = requireNonNullElse(policy, PolicyJson.NONE);
    var request =
        new JobRequest(
            queue,
            requireNonNullElse(type, Names.DEFAULT),
            id,
            given.name(),
            given.text(),
            Fields.optional(error, ErrorJson::toFailure),
            requireNonNullElse(attemptsMade, 1),
            Fields.optional(notBefore, text -> Moment.parse("notBefore", text)),
            requireNonNullElse(tags, List.of()),
            requireNonNullElse(then, List.of()),
            requireNonNullElse(ordered, false),
            Fields.optional(origin, OriginJson::toOrigin),
            new Payload(
                Bytes.decode("key", key),
                Bytes.decode("value", value),
                HeaderJson.decode("headers", requireNonNullElse(headers, List.of()))));
    // Refuses what could not have come over Kafka either: reserved headers, or too many.
    request.write();
    return request;
  }
}
