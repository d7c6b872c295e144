package dev.reprise.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Records other JVMs with Flight Recorder. */
final class FlightRecorder {
  private FlightRecorder() {}

  static void start(ProcessHandle jvm) throws IOException {
    jcmd(jvm, "JFR.start", "name=bench", "settings=profile");
  }

  static void stop(ProcessHandle jvm, Path file) throws IOException {
    jcmd(jvm, "JFR.stop", "name=bench", "filename=\"" + file + "\"");
  }

  private static void jcmd(ProcessHandle jvm, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString());
    command.add(Long.toString(jvm.pid()));
    command.addAll(List.of(arguments));
    Process jcmd = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    if (jcmd.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed: " + output);
    }
  }
}
