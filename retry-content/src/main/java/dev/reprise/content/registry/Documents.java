package dev.reprise.content.registry;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.content.format.ContentException;
import dev.reprise.content.format.Document;
import dev.reprise.content.format.Format;
import dev.reprise.content.format.JsonFormat;
import dev.reprise.wire.Payload;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the format of a key or value: that of the schema that it names, or else JSON. */
public final class Documents {
  private static final byte[] NO_PREFIX = {};

  private final @Nullable Schemas schemas;

  public Documents(RegistryProperties registry) {
    URI url = registry.url();
    schemas = url == null ? null : new Schemas(new RegistryClient(url, registry));
  }

  /** Null unless the part names a schema, and a registry is configured. */
  public @Nullable SchemaId schemaOf(Payload payload, Part part) {
    byte[] bytes = part.of(payload);
    return bytes == null || schemas == null
        ? null
        : SchemaId.read(ByteBuffer.wrap(requireNonNullElse(part.schemaHeader(payload), bytes)));
  }

  /** Throws {@link ContentException} or {@link RegistryUnavailableException}. */
  public Document open(Payload payload, Part part) {
    byte[] bytes = part.of(payload);
    if (bytes == null) {
      throw new ContentException("it is null");
    }
    byte[] header = part.schemaHeader(payload);
    var framing = ByteBuffer.wrap(requireNonNullElse(header, bytes));
    SchemaId id = SchemaId.read(framing);
    if (id == null || (schemas == null && header != null)) {
      return new Document(JsonFormat.INSTANCE, NO_PREFIX, bytes);
    }
    if (schemas == null) {
      throw new ContentException("it names a schema, and reprise.schema-registry.url is not set");
    }
    Format format = schemas.get(id).formatOf(framing);
    int start = header == null ? framing.position() : 0;
    return new Document(
        format, Arrays.copyOf(bytes, start), Arrays.copyOfRange(bytes, start, bytes.length));
  }
}
