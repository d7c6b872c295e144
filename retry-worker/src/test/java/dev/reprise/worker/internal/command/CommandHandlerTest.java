package dev.reprise.worker.internal.command;

import static dev.reprise.worker.StandIn.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.worker.Direct;
import dev.reprise.worker.TestJob;
import dev.reprise.worker.internal.invoke.Invocation;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@DisabledOnOs(OS.WINDOWS)
class CommandHandlerTest {
  @TempDir Path folder;

  @Test
  void givesTheValueOnStandardInputAndKeepsTheOutput() {
    byte[] value = new byte[300_000];
    new Random(1).nextBytes(value);

    assertThat(run(job().value(value).passResult(), "cat").bytes()).isEqualTo(value);
    assertThat(run(job().value(value), "cat").bytes()).hasSize(Outcome.MAX_KEPT_RESULT);
    assertThat(run(job().value(value), "true").failure()).isNull();
  }

  @Test
  void noShellReadsTheArguments() {
    assertThat(run(job(), "printf", "%s", "$HOME; *").bytes())
        .asString(UTF_8)
        .isEqualTo("$HOME; *");
  }

  @Test
  void theEnvironmentHoldsTheJobsFactsAndNothingElseOfTheWorkers() {
    String variables = new String(run(job().id("a;$(b)").key("k").number(5), "env").bytes(), UTF_8);

    assertThat(variables.lines())
        .contains(
            "REPRISE_ID=a;$(b)",
            "REPRISE_ATTEMPT=5",
            "REPRISE_LAST_ATTEMPT=true",
            "REPRISE_KEY=k",
            "GIVEN=yes")
        .allMatch(line -> line.matches("(REPRISE_\\w+|GIVEN|PATH|HOME|LANG|LC_ALL|TZ|TMPDIR)=.*"));
    assertThat(run(job().key("a\0b"), "env").bytes()).asString(UTF_8).doesNotContain("REPRISE_KEY");
  }

  @Test
  void aFailureIsNamedByItsExitCodeAndKeepsTheEndOfItsErrors() {
    Result result =
        run(job(), "sh", "-c", "echo begun; seq 100000 >&2; echo no route >&2; exit 75");

    assertThat(result.failure().name()).isEqualTo("exit-75");
    assertThat(result.failure().message()).isEqualTo("Exit code 75: no route");
    assertThat(result.bytes()).asString(UTF_8).startsWith("begun\n").endsWith("100000\nno route\n");
  }

  @Test
  void outputThatAFollowOnJobCannotTakeFailsForGood() {
    Failure failure = run(job().passResult(), "head", "-c", "5000000", "/dev/zero").failure();

    assertThat(failure.name()).isEqualTo("result-too-large");
    assertThat(failure.verdict()).isEqualTo(Failure.Verdict.PERMANENT);
  }

  @ParameterizedTest
  @MethodSource("platforms")
  void aTimeoutKillsAllThatTheProgramStarted(Platform platform) throws IOException {
    try (var handler = startingChildren(platform, "wait")) {
      Invocation call = Direct.start(new Route.Single(handler), _ -> {}, job());
      eventually().until(() -> children().size() == 4);

      call.abort("timeout", "too long");

      eventually().until(() -> children().isEmpty());
    }
  }

  @ParameterizedTest
  @MethodSource("platforms")
  void aFailureKillsAllThatTheProgramStarted(Platform platform) throws IOException {
    try (var handler = startingChildren(platform, "exit 1")) {
      assertThat(Direct.call(handler, job()).failure().name()).isEqualTo("exit-1");

      assertThat(Files.readAllLines(folder.resolve("pids"))).hasSize(4);
      eventually().until(() -> children().isEmpty());
    }
  }

  @Test
  void whatASuccessLeavesRunningIsSparedEvenByALaterFailure() throws IOException {
    try (var handler = startingChildren(Platform.CURRENT, "exit 0")) {
      assertThat(Direct.call(handler, job()).failure()).isNull();
    }
    assertThat(run(job(), "false").failure()).isNotNull();

    assertThat(children()).hasSize(4);
  }

  @AfterEach
  void killChildren() throws IOException {
    children().forEach(ProcessHandle::destroyForcibly);
  }

  /** Linux can run the way that macOS needs, too. */
  static Stream<Platform> platforms() {
    return Stream.of(Platform.CURRENT, Platform.BSD).distinct();
  }

  /** A plain child, an orphan, an orphan with no environment, and one in a group of its own. */
  private CommandHandler startingChildren(Platform platform, String ending) {
    String script =
        """
        exec >/dev/null 2>&1
        sleep 90 & echo $! >>pids
        (sleep 90 & echo $! >>pids)
        (env -i /bin/sh -c 'sleep 90 & echo $! >>pids')
        perl -e 'setpgrp; system "sleep 90 & echo \\$! >>pids"'
        """;
    var settings =
        new CommandSettings(List.of("sh", "-c", script + ending), folder.toString(), Map.of());
    return new CommandHandler(settings, platform);
  }

  @Test
  void aRelativeProgramIsFoundInItsDirectory() throws IOException {
    Path script = Files.writeString(folder.resolve("hello.sh"), "#!/bin/sh\nprintf hello\n");
    assertThatThrownBy(() -> handler("./hello.sh")).hasMessageContaining("not an executable file");

    assertThat(script.toFile().setExecutable(true)).isTrue();

    assertThat(run(job(), "./hello.sh").bytes()).asString(UTF_8).isEqualTo("hello");
  }

  /** Those that run. A killed process that nobody has reaped still exists, but has no command. */
  private List<ProcessHandle> children() throws IOException {
    Path pids = folder.resolve("pids");
    return (Files.exists(pids) ? Files.readAllLines(pids) : List.<String>of())
        .stream()
            .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
            .filter(process -> process.info().command().isPresent())
            .toList();
  }

  private static TestJob job() {
    return TestJob.of("script");
  }

  private CommandHandler handler(String... command) {
    return new CommandHandler(
        new CommandSettings(List.of(command), folder.toString(), Map.of("GIVEN", "yes")));
  }

  private Result run(TestJob job, String... command) {
    try (var handler = handler(command)) {
      return Direct.call(handler, job);
    }
  }
}
