package dev.reprise.config;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Finds configuration keys that nothing reads. Spring would pass over them, and a misspelt broker
 * address would silently mean the default one.
 */
public final class KnownKeys {
  // Each of these is checked key by key when it is bound.
  private static final List<String> SECTIONS =
      List.of("adopt", "api", "listener", "scheduler", "schema-registry", "store", "worker");

  private final Set<ConfigurationPropertyName> keys = new HashSet<>();
  private final Set<ConfigurationPropertyName> sections = new HashSet<>();

  /** Reads what the libraries on the class path say that they read. */
  public KnownKeys() {
    keys.add(name("reprise.topic-prefix"));
    SECTIONS.forEach(section -> sections.add(name("reprise." + section)));
    try {
      for (Resource metadata :
          new PathMatchingResourcePatternResolver()
              .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
        for (JsonNode property :
            JsonMapper.shared().readTree(metadata.getContentAsByteArray()).path("properties")) {
          String type = property.path("type").asString("");
          boolean nests = type.startsWith("java.util.") || type.endsWith("[]");
          (nests ? sections : keys).add(name(property.path("name").asString()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Stops a service whose files or arguments hold an unknown key for Reprise, Kafka or Postgres.
   * Services may share a file, so the keys of a library that this one lacks are let pass.
   */
  public static void checkService(ConfigurableApplicationContext context) {
    var known = new KnownKeys();
    List<ConfigurationPropertyName> checked =
        Stream.of("reprise", "spring.kafka", "spring.datasource")
            .map(KnownKeys::name)
            .filter(root -> known.keys.stream().anyMatch(root::isAncestorOf))
            .toList();
    List<PropertySource<?>> typed =
        context.getEnvironment().getPropertySources().stream()
            .filter(source ->
                source instanceof OriginTrackedMapPropertySource
                    || source instanceof CommandLinePropertySource)
            .toList();
    List<String> unknown =
        known.unknownIn(typed).stream()
            .filter(key -> checked.stream().anyMatch(root -> root.isAncestorOf(name(key))))
            .toList();
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(complaint(unknown));
    }
  }

  /** A heading with nothing under it sets nothing, and a key that a placeholder names is read. */
  public List<String> unknownIn(List<PropertySource<?>> sources) {
    record Entry(String key, String value) {}
    List<Entry> entries =
        sources.stream()
            .flatMap(source ->
                Stream.of(((EnumerablePropertySource<?>) source).getPropertyNames())
                    .map(key -> new Entry(key, Objects.toString(source.getProperty(key), ""))))
            .filter(entry -> !entry.value().isEmpty())
            .toList();
    return entries.stream()
        .map(Entry::key)
        .filter(key -> !has(name(key)))
        .filter(key -> entries.stream().noneMatch(entry -> entry.value().contains("${" + key)))
        .distinct()
        .toList();
  }

  /** Names the keys, and never their values. */
  public static String complaint(List<String> keys) {
    return "unknown configuration key: " + String.join(", ", keys) + ". See docs/configuration.md.";
  }

  private boolean has(ConfigurationPropertyName key) {
    return keys.contains(key)
        || sections.stream().anyMatch(s -> s.equals(key) || s.isAncestorOf(key));
  }

  private static ConfigurationPropertyName name(String key) {
    return ConfigurationPropertyName.adapt(key, '.');
  }
}
