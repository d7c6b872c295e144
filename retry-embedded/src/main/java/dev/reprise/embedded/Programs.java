package dev.reprise.embedded;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** Finds the programs that some tests drive. */
public final class Programs {
  private Programs() {}

  /**
   * The first of these names that is on the path. Where none is, a developer's run may skip its
   * test, but under {@code CI} this throws, so that no test goes unrun there unnoticed.
   */
  public static Optional<Path> find(String... names) {
    return find(System.getenv(), names);
  }

  static Optional<Path> find(Map<String, String> environment, String... names) {
    Optional<Path> found =
        Arrays.stream(names)
            .flatMap(name ->
                Arrays.stream(environment.getOrDefault("PATH", "").split(File.pathSeparator))
                    .map(folder -> Path.of(folder, name)))
            .filter(Files::isExecutable)
            .findFirst();
    if (found.isEmpty() && environment.containsKey("CI")) {
      throw new IllegalStateException("Install " + names[0] + ": in CI its tests are not skipped");
    }
    return found;
  }
}
