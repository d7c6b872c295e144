package dev.reprise.worker.internal.command;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs as a shell would. */
final class Programs {
  private Programs() {}

  /** The executable file that the name stands for, when run in the directory. */
  static Optional<Path> find(String name, Path directory) {
    Stream<Path> places =
        name.contains("/") || name.contains(File.separator)
            ? Stream.of(directory)
            : Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
                .map(Path::of);
    return places
        .map(place -> place.resolve(name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
