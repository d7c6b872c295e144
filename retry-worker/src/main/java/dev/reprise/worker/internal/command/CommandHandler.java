package dev.reprise.worker.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handler;
import dev.reprise.worker.JobFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a program with the job's value on standard input. Exit code 0 is success. */
public final class CommandHandler implements Handler, AutoCloseable {
  /** What programs need in order to work at all. The worker's other variables may be secrets. */
  private static final Set<String> INHERITED =
      Set.of("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR");

  private static final long PIPE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MAX_KEY_BYTES = 4096;
  private static final int KEPT_OF_EACH_STREAM = Outcome.MAX_KEPT_RESULT / 2;
  private static final Charset NATIVE = Charset.forName(System.getProperty("native.encoding"));

  private final Platform platform;
  private final List<String> command;
  private final Path directory;
  private final Map<String, String> environment;
  private final Set<ProcessTree> running = ConcurrentHashMap.newKeySet();
  private final ExecutorService pipes;

  /** Throws {@link InvalidFieldException} for settings that cannot work. */
  public CommandHandler(CommandSettings settings) {
    this(settings, Platform.CURRENT);
  }

  CommandHandler(CommandSettings settings, Platform platform) {
    this.platform = platform;
    directory = Path.of(requireNonNullElse(settings.directory(), "")).toAbsolutePath();
    if (!Files.isDirectory(directory)) {
      throw new InvalidFieldException("command.directory", directory + " is not a directory");
    }
    command = new ArrayList<>(settings.run());
    String name = command.isEmpty() ? "" : command.getFirst();
    String problem = "is not an executable file; give a list such as [./fetch.sh, --quiet]";
    Path program =
        Programs.find(name, directory)
            .orElseThrow(() -> InvalidFieldException.of("command.run", name, problem));
    command.set(0, program.toString());
    command.addAll(0, platform.groupStarter());
    environment = settings.environment();
    pipes =
        Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("reprise-pipe-", 1).factory());
  }

  @Override
  public byte @Nullable [] handle(Attempt attempt) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    describe(attempt, builder.environment());
    var tree = new ProcessTree(builder, platform);
    running.add(tree);
    try {
      // What a program leaves running after a success is meant to, such as a service it restarted.
      return await(tree.root(), attempt);
    } catch (Throwable e) {
      tree.kill();
      throw e;
    } finally {
      running.remove(tree);
    }
  }

  private byte @Nullable [] await(Process process, Attempt attempt) throws InterruptedException {
    long deadline = System.nanoTime() + attempt.timeout().toNanos();
    // One byte more than a follow-on job takes, so that too much is noticed.
    int limit = attempt.passesResult() ? Outcome.MAX_PASSED_RESULT + 1 : Outcome.MAX_KEPT_RESULT;
    Output out = Output.startOf(process.getInputStream(), limit);
    Output errors = Output.endOf(process.getErrorStream(), KEPT_OF_EACH_STREAM);
    var read =
        CompletableFuture.allOf(
            CompletableFuture.runAsync(out, pipes), CompletableFuture.runAsync(errors, pipes));
    pipes.execute(() -> feed(process, attempt.value()));
    int code = process.waitFor();
    // A child left in the background may hold the pipes open for as long as it lives. Waiting for
    // it must not turn the program's own end into a timeout.
    long patience = Math.min(PIPE_PATIENCE_NANOS, (deadline - System.nanoTime()) / 2);
    read.completeOnTimeout(null, patience, TimeUnit.NANOSECONDS).join();
    if (code != 0) {
      throw failure(code, out.bytes(), errors.bytes());
    }
    byte[] result = out.bytes();
    return result.length == 0 ? null : result;
  }

  private static void feed(Process process, byte @Nullable [] value) {
    try (OutputStream input = process.getOutputStream()) {
      input.write(requireNonNullElse(value, new byte[0]));
    } catch (IOException _) {
      // A program need not read its input.
    }
  }

  private static JobFailure failure(int code, byte[] out, byte[] errors) {
    String said = new String(errors, UTF_8).strip();
    String lastLine = said.substring(said.lastIndexOf('\n') + 1);
    var both = new ByteArrayOutputStream();
    both.write(out, 0, Math.min(out.length, KEPT_OF_EACH_STREAM));
    both.writeBytes(errors);
    return JobFailure.named(
            "exit-" + code, "Exit code " + code + (said.isEmpty() ? "" : ": " + lastLine))
        .withResult(both.size() == 0 ? null : both.toByteArray());
  }

  private void describe(Attempt attempt, Map<String, String> variables) {
    variables.keySet().retainAll(INHERITED);
    variables.putAll(environment);
    variables.put("REPRISE_QUEUE", attempt.queue());
    variables.put("REPRISE_TYPE", attempt.type());
    variables.put("REPRISE_ID", passable(attempt.id()));
    variables.put("REPRISE_ATTEMPT", Integer.toString(attempt.number()));
    variables.put("REPRISE_LAST_ATTEMPT", Boolean.toString(attempt.isLast()));
    variables.put("REPRISE_IDEMPOTENCY_KEY", attempt.idempotencyKey());
    byte[] key = attempt.key();
    if (key != null && key.length <= MAX_KEY_BYTES) {
      String text = new String(key, UTF_8);
      if (text.indexOf('\0') < 0 && Arrays.equals(text.getBytes(UTF_8), key)) {
        variables.put("REPRISE_KEY", passable(text));
      }
    }
  }

  /** Outside a UTF-8 locale, Java would turn the characters that it lacks into question marks. */
  private static String passable(String text) {
    return NATIVE.newEncoder().canEncode(text)
        ? text
        : URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Kills what still runs, so that no program outlives the worker. */
  @Override
  public void close() {
    running.forEach(ProcessTree::kill);
    pipes.shutdown();
  }
}
