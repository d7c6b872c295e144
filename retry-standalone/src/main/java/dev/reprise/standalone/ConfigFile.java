package dev.reprise.standalone;

import dev.reprise.config.KnownKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.FileSystemResource;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Refuses a configuration file that cannot be read, or that has a key which nothing reads. */
final class ConfigFile {
  private ConfigFile() {}

  static void check(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new Refusal("%s is not a file that you can read.", file);
    }
    List<String> unknown = new KnownKeys().unknownIn(read(file));
    if (!unknown.isEmpty()) {
      throw new Refusal("%s: %s", file, KnownKeys.complaint(unknown));
    }
  }

  private static List<PropertySource<?>> read(Path file) throws IOException {
    try {
      return new YamlPropertySourceLoader().load("config", new FileSystemResource(file));
    } catch (MarkedYAMLException e) {
      // Its own message quotes the line, which may hold a password.
      throw new Refusal("%s, line %d: %s", file, e.getProblemMark().getLine() + 1, e.getProblem());
    } catch (YAMLException e) {
      throw new Refusal("%s is not YAML in UTF-8: %s", file, String.valueOf(e.getMessage()));
    }
  }
}
