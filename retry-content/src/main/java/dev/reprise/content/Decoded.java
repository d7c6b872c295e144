package dev.reprise.content;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A key or value as its schema explains it, or the {@code problem} that keeps it from being read.
 *
 * @param format {@code avro}, {@code protobuf} or {@code json}
 * @param schemaGuid in place of {@code schemaId}, where the record names its schema that way
 * @param value in JSON
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Decoded(
    @Nullable String format,
    @Nullable Integer schemaId,
    @Nullable UUID schemaGuid,
    @JsonRawValue @Nullable String value,
    @Nullable String problem) {

  /** Payloads stay out of logs. */
  @Override
  public String toString() {
    return "Decoded";
  }
}
