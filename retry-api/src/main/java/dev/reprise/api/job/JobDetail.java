package dev.reprise.api.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.HeaderJson;
import dev.reprise.content.Contents;
import dev.reprise.content.Decoded;
import dev.reprise.content.registry.Part;
import dev.reprise.wire.Payload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job with its bytes. For a viewer, the key, the value and each header's value are null.
 *
 * @param decoded the value, if it names a schema in the registry
 * @param decodedKey likewise
 */
public record JobDetail(
    @JsonUnwrapped JobView job,
    @Nullable Bytes key,
    @Nullable Bytes value,
    List<HeaderJson> headers,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Decoded decoded,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Decoded decodedKey) {

  /** Decodes nothing. */
  public static JobDetail of(JobView job, Payload payload) {
    if (job.redacted()) {
      return new JobDetail(
          job,
          null,
          null,
          payload.headers().stream().map(h -> new HeaderJson(h.name(), null)).toList(),
          null,
          null);
    }
    return new JobDetail(
        job,
        Bytes.of(payload.key()),
        Bytes.of(payload.value()),
        HeaderJson.of(payload.headers()),
        null,
        null);
  }

  /** May wait for the schema registry. */
  static JobDetail decoded(JobView job, Payload payload, Contents contents) {
    JobDetail raw = of(job, payload);
    return job.redacted()
        ? raw
        : new JobDetail(
            job,
            raw.key,
            raw.value,
            raw.headers,
            contents.decode(payload, Part.VALUE),
            contents.decode(payload, Part.KEY));
  }
}
