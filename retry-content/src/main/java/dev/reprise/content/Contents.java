package dev.reprise.content;

import dev.reprise.content.format.ContentException;
import dev.reprise.content.format.Document;
import dev.reprise.content.format.Trees;
import dev.reprise.content.registry.Documents;
import dev.reprise.content.registry.Part;
import dev.reprise.content.registry.RegistryProperties;
import dev.reprise.content.registry.RegistryUnavailableException;
import dev.reprise.content.registry.SchemaId;
import dev.reprise.wire.Payload;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Filters, decodes and edits payloads. It and all that it gives are thread-safe. The first payload
 * with a given schema waits for the registry.
 */
public final class Contents {
  private final Documents documents;

  public Contents(RegistryProperties registry) {
    documents = new Documents(registry);
  }

  /**
   * A filter that a payload passes if it matches every part that is given.
   *
   * @param header {@code NAME:VALUE}, or {@code NAME} for presence; the name in any letter case
   * @param contains text in the decoded value, in any letter case
   * @param where a CEL expression over the value, key and headers
   * @throws InvalidFieldException naming the part, and the place of a fault in the expression
   */
  public ContentFilter filter(
      @Nullable String header, @Nullable String contains, @Nullable String where) {
    return new ContentFilter(documents, header, contains, where);
  }

  /**
   * An edit of values' fields.
   *
   * @param setFields CEL expressions by JSON pointer
   * @param removeFields JSON pointers
   * @throws InvalidFieldException naming the pointer or expression at fault
   */
  public FieldEditor editor(Map<String, String> setFields, List<String> removeFields) {
    return new FieldEditor(documents, setFields, removeFields);
  }

  /** In JSON, a value that a {@link FieldEditor} has taken or given. */
  public String json(Payload payload) {
    return Trees.json(documents.open(payload, Part.VALUE).read(null));
  }

  /** Null unless the part names a schema, and a registry is configured. */
  public @Nullable Decoded decode(Payload payload, Part part) {
    SchemaId id = documents.schemaOf(payload, part);
    if (id == null) {
      return null;
    }
    try {
      Document document = documents.open(payload, part);
      return new Decoded(
          document.format().name(), id.number(), id.guid(), Trees.json(document.read(null)), null);
    } catch (ContentException | RegistryUnavailableException e) {
      return new Decoded(null, id.number(), id.guid(), null, e.getMessage());
    }
  }
}
