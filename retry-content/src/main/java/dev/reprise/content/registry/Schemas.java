package dev.reprise.content.registry;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.CacheLoader;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.reprise.content.format.ContentException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Remembers schemas, which never change. It remembers failures too, and asks again in the
 * background, so that a registry that hangs holds up only the first caller.
 */
final class Schemas {
  private static final int MAX_SCHEMAS = 1000;
  private static final Duration ASK_AGAIN = Duration.ofSeconds(1);

  /** So that nobody is told of a failure that is long past. */
  private static final Duration FAILURE_KEPT = Duration.ofSeconds(15);

  private record Lookup(@Nullable RegisteredSchema schema, @Nullable RuntimeException failure) {}

  private final Cache<SchemaId, RegisteredSchema> found =
      Caffeine.newBuilder().maximumSize(MAX_SCHEMAS).build();
  private final LoadingCache<SchemaId, Lookup> lookups;

  Schemas(RegistryClient client) {
    CacheLoader<SchemaId, Lookup> loader =
        id -> {
          try {
            return new Lookup(client.fetch(id), null);
          } catch (ContentException | RegistryUnavailableException e) {
            return new Lookup(null, e);
          }
        };
    lookups =
        Caffeine.newBuilder()
            .maximumSize(MAX_SCHEMAS)
            .executor(Thread::startVirtualThread)
            .refreshAfterWrite(ASK_AGAIN)
            .expireAfterWrite(FAILURE_KEPT)
            .build(loader);
  }

  /** Throws {@link ContentException} or {@link RegistryUnavailableException}. */
  RegisteredSchema get(SchemaId id) {
    RegisteredSchema schema = found.getIfPresent(id);
    if (schema == null) {
      Lookup lookup = lookups.get(id);
      schema = lookup.schema();
      if (schema == null) {
        throw requireNonNull(lookup.failure());
      }
      found.put(id, schema);
    }
    return schema;
  }
}
