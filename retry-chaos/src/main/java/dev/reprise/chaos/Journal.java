package dev.reprise.chaos;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** The runs of one worker process, in a mapped file: what is written there outlives kill -9. */
final class Journal {
  private static final int ENTRY = 32;
  private static final int JOB = 0;
  private static final int ATTEMPT = 4;
  private static final int START = 8;
  private static final int END = 16;
  private static final int INTACT = 24;

  /** Room for 33 million runs. The file is sparse. */
  private static final int SIZE = 1 << 30;

  private final ByteBuffer entries;
  private int next;

  Journal(Path folder) throws IOException {
    String prefix = ProcessHandle.current().pid() + "-";
    Path file =
        Files.createTempFile(Files.createDirectories(folder.resolve("journals")), prefix, null);
    try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      entries = channel.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
    }
  }

  /** The attempt is written last, and says that the entry is whole. */
  synchronized int begin(int job, int attempt, boolean intact) {
    int entry = next;
    next += ENTRY;
    entries
        .putInt(entry + JOB, job)
        .putLong(entry + START, System.nanoTime())
        .putLong(entry + END, Run.NEVER)
        .putInt(entry + INTACT, intact ? 1 : 0)
        .putInt(entry + ATTEMPT, attempt);
    return entry;
  }

  void end(int entry) {
    entries.putLong(entry + END, System.nanoTime());
  }

  /** The runs of all workers so far, living and dead. */
  static List<Run> readAll(Path folder) throws IOException {
    List<Run> runs = new ArrayList<>();
    try (var files = Files.newDirectoryStream(folder.resolve("journals"))) {
      for (Path file : files) {
        long worker = Long.parseLong(file.getFileName().toString().split("-", -1)[0]);
        try (var channel = FileChannel.open(file)) {
          ByteBuffer in = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
          for (int at = 0; at < in.limit() && in.getInt(at + ATTEMPT) != 0; at += ENTRY) {
            runs.add(
                new Run(
                    in.getInt(at + JOB),
                    in.getInt(at + ATTEMPT),
                    in.getLong(at + START),
                    in.getLong(at + END),
                    in.getInt(at + INTACT) == 1,
                    worker));
          }
        }
      }
    }
    return runs;
  }
}
