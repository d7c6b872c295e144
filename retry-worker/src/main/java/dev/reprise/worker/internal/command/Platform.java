package dev.reprise.worker.internal.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What Java does not offer for processes, and each system does in its own way. */
enum Platform {
  LINUX {
    @Override
    List<String> groupStarter() {
      return ifInstalled("setsid");
    }

    @Override
    List<ProcessHandle> having(String variable, List<ProcessHandle> processes) {
      return processes.stream().filter(each -> environment(each).contains(variable)).toList();
    }

    private static String environment(ProcessHandle process) {
      try (InputStream in = new FileInputStream("/proc/" + process.pid() + "/environ")) {
        return new String(in.readAllBytes(), ISO_8859_1);
      } catch (IOException _) {
        // It has ended, or is another user's.
        return "";
      }
    }
  },

  /** macOS, which has neither {@code setsid} nor {@code /proc}. */
  BSD {
    @Override
    List<String> groupStarter() {
      return ifInstalled("perl", "-e", "setpgrp; exec {$ARGV[0]} @ARGV; exit 127");
    }

    @Override
    List<ProcessHandle> having(String variable, List<ProcessHandle> processes) throws IOException {
      if (processes.isEmpty()) {
        return processes;
      }
      String pids = processes.stream().map(each -> Long.toString(each.pid())).collect(joining(","));
      Process ps =
          new ProcessBuilder("ps", "eww", "-o", "pid=", "-o", "command=", "-p", pids)
              .redirectErrorStream(true)
              .start();
      try (var lines = ps.inputReader(ISO_8859_1)) {
        List<String> found = lines.lines().filter(line -> line.contains(variable)).toList();
        return processes.stream()
            .filter(
                each -> found.stream().anyMatch(line -> line.strip().startsWith(each.pid() + " ")))
            .toList();
      }
    }
  };

  static final Platform CURRENT = Files.exists(Path.of("/proc/self/environ")) ? LINUX : BSD;

  /** Put before a command, runs it as the leader of a new process group. Empty if nothing can. */
  abstract List<String> groupStarter();

  /** Those of the processes that were started with this {@code NAME=value}. */
  abstract List<ProcessHandle> having(String variable, List<ProcessHandle> processes)
      throws IOException;

  private static List<String> ifInstalled(String name, String... arguments) {
    return Programs.find(name, Path.of(""))
        .map(file -> Stream.concat(Stream.of(file.toString()), Stream.of(arguments)).toList())
        .orElse(List.of());
  }
}
