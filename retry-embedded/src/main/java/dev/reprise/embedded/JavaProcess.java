package dev.reprise.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Another JVM, with its output appended to a log file. It can be stopped, killed and started again,
 * and is killed when this JVM exits.
 */
public final class JavaProcess implements AutoCloseable {
  /** Flags for a JVM that should start quickly and need not reach its top speed. */
  public static final List<String> QUICK_START =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int QUOTED_CHARS = 10_000;
  private static final Set<Process> STARTED = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> STARTED.forEach(JavaProcess::killWithDescendants)));
  }

  // Kafka's libraries use native code and Unsafe, of which the JVM would warn.
  private final List<String> flags =
      new ArrayList<>(
          List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
  private final List<String> program;
  private final Path log;
  private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
  private volatile @Nullable Process process;
  private volatile long logStart;

  private JavaProcess(Path log, String... program) {
    this.log = log.toAbsolutePath();
    this.program = new ArrayList<>(List.of(program));
  }

  /** A killed JVM runs no hook, so it would leave its own children behind. */
  private static void killWithDescendants(Process process) {
    // The id of one that has ended may be another's by now.
    List<ProcessHandle> descendants =
        process.isAlive() ? process.descendants().toList() : List.of();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** A main class, on this JVM's class path. */
  public static JavaProcess ofMain(Class<?> main, Path log) {
    JavaProcess java = new JavaProcess(log, main.getName());
    return java.environment("CLASSPATH", System.getProperty("java.class.path"));
  }

  public static JavaProcess ofJar(Path jar, Path log) {
    return new JavaProcess(log, "-jar", jar.toString());
  }

  /** A program in one source file. */
  public static JavaProcess ofSource(Path source, Path log) {
    return new JavaProcess(log, source.toString());
  }

  public JavaProcess flags(List<String> jvmFlags) {
    flags.addAll(jvmFlags);
    return this;
  }

  public JavaProcess arguments(String... arguments) {
    program.addAll(List.of(arguments));
    return this;
  }

  /** Adds each property as {@code --name=value}, the way a Spring Boot program takes it. */
  public JavaProcess properties(Map<String, ?> properties) {
    properties.forEach((name, value) -> program.add("--" + name + "=" + value));
    return this;
  }

  public JavaProcess environment(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  /** Starts the process, for the first time or after it has ended, and does not wait for it. */
  public JavaProcess start() {
    if (isAlive()) {
      throw new IllegalStateException("Already running: " + log);
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(program);
    try {
      Files.createDirectories(log.getParent());
      logStart = log.toFile().length();
      process = builder.command(command).redirectOutput(Redirect.appendTo(log.toFile())).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    STARTED.add(process);
    return this;
  }

  /** Waits until the present run has printed {@code text}. */
  public JavaProcess awaitOutput(String text) {
    return await("\"" + text + "\"", () -> output().contains(text));
  }

  /** Waits for a condition, and throws with the end of the output if the process ends first. */
  public JavaProcess await(String what, BooleanSupplier condition) {
    return await(what, PATIENCE, condition);
  }

  public JavaProcess await(String what, Duration patience, BooleanSupplier condition) {
    Instant limit = Instant.now().plus(patience);
    while (true) {
      boolean hopeless = !isAlive() || Instant.now().isAfter(limit);
      if (condition.getAsBoolean()) {
        return this;
      }
      if (hopeless) {
        String output = output();
        String end = output.substring(Math.max(0, output.length() - QUOTED_CHARS));
        throw new IllegalStateException("Waited in vain for " + what + ". " + log + ":\n" + end);
      }
      LockSupport.parkNanos(50_000_000);
    }
  }

  /** What the present or latest run has printed. */
  public String output() {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(logStart);
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean isAlive() {
    return process != null && process.isAlive();
  }

  /** The present or latest run. */
  public Process process() {
    Process started = process;
    if (started == null) {
      throw new IllegalStateException("Not started: " + log);
    }
    return started;
  }

  /** Waits until the process has ended, and returns its exit status. */
  public int awaitExit() {
    return process().onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  /** Sends SIGTERM and waits until the process has ended. */
  public void stop() {
    process().destroy();
    awaitExit();
  }

  /** Sends SIGKILL and waits until the process has ended. */
  public void kill() {
    process().destroyForcibly();
    awaitExit();
  }

  @Override
  public void close() {
    if (isAlive()) {
      kill();
    }
  }
}
